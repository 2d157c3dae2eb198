package query

import (
	"slices"

	"geokde/engine/internal/intern"
	"geokde/engine/internal/token"
	"geokde/format"
	"geokde/kernels"
)

// secondLookup has the keys that the first lookup calls for: what stands in for unknown words, and names of places.
type secondLookup struct {
	token.Batch
	wants []want // per key
	words []format.Word
	noted []int32 // the words of a text that are unknown or marked

	names    []format.Word // those found, text by text
	nameEnds []int32
}

// want is why a key is looked up.
type want struct {
	word   int32 // of the batch
	length int32 // of a name, in words; 0 for a stand-in
}

func (s *secondLookup) endKey(start int, w want) {
	if len(s.Bytes) > start {
		s.Keys, s.wants = append(s.Keys, format.Span{Start: uint32(start), End: uint32(len(s.Bytes))}), append(s.wants, w)
	}
}

func (s *secondLookup) namesOf(text int) []format.Word {
	switch {
	case len(s.names) == 0:
		return nil
	case text == 0:
		return s.names[:s.nameEnds[0]]
	}
	return s.names[s.nameEnds[text-1]:s.nameEnds[text]]
}

// lookAgain replaces unknown words by what stands in for them, finds names, and takes the marks off the words.
func (b *Builder) lookAgain() (err error) {
	s, start := &b.second, int32(0)
	s.Reset()
	s.wants = s.wants[:0]
	for i := range b.batch.Ends {
		b.queries[i].Unknown = b.listWants(start, b.batch.Ends[i][token.Text])
		start = b.batch.Ends[i][token.Extra]
	}
	s.Pad()
	if s.words, err = b.finder.Lookup(s.words[:0], s.Bytes, s.Keys); err != nil {
		return err
	}
	s.names, s.nameEnds = s.names[:0], s.nameEnds[:0]
	k, first, free := 0, int32(0), int32(0) // the first word of the text, and the first that no name has taken
	for i := range b.batch.Ends {
		for ; k < len(s.words) && s.wants[k].word < b.batch.Ends[i][token.Text]; k++ {
			switch w, found := s.wants[k], s.words[k]; {
			case w.length == 0:
				if b.words[w.word].ID == format.Unknown {
					b.words[w.word] = found
				}
			case found.ID != format.Unknown && w.word >= free:
				s.names, free = append(s.names, found), w.word+w.length
				if w.word > first && isLocative(b.batch.Key(int(w.word-1))) {
					s.names = append(s.names, found, found)
				}
			}
		}
		s.nameEnds, first = append(s.nameEnds, int32(len(s.names))), b.batch.Ends[i][token.Extra]
	}
	return nil
}

// isLocative reports a word for "in" or "at". The name after one counts as if it were used three times.
func isLocative(word []byte) bool {
	switch string(word) {
	case "in", "at", "near", "en", "em", "à", "di", "sa", "w", "v", "в", "у", "في", "در":
		return true
	}
	return false
}

// listWants goes through one text, and returns how many of its words are unknown, handles aside.
func (b *Builder) listWants(start, end int32) (unknown int) {
	s, marks := &b.second, uint32(0)
	if b.recipe.Gazetteer != "" {
		marks = ^uint32(format.NoRow)
	}
	// Few words need anything, and which cannot be predicted: list them without a branch.
	s.noted = slices.Grow(s.noted[:0], int(end-start))[:end-start]
	n := uint64(0)
	for k, word := range b.words[start:end] {
		s.noted[n] = start + int32(k)
		n += kernels.One(word.ID == format.Unknown) | kernels.One(word.Row&marks != 0)
	}
	for _, k := range s.noted[:n] {
		word := &b.words[k]
		if word.Row&marks != 0 {
			b.listNames(k, end)
			if word.Row &^= marks; word.Row == format.NoRow {
				*word = format.Word{ID: format.Unknown}
			}
		}
		if key := b.batch.Key(int(k)); word.ID == format.Unknown && key[0] != '@' && !b.isStopword(key) {
			unknown++
			from := len(s.Bytes)
			s.Bytes = token.AppendStem(s.Bytes, key)
			s.endKey(from, want{word: k})
			if from = len(s.Bytes); b.recipe.Letters {
				s.Bytes = token.AppendLetter(s.Bytes, key)
				s.endKey(from, want{word: k})
			}
		}
	}
	return unknown
}

// listNames lists the names that may start at a word, longest first.
func (b *Builder) listNames(first, end int32) {
	s, marks, longest := &b.second, b.words[first].Row, int32(1)
	for marks&format.StartsName != 0 && longest < token.MostNameWords && first+longest < end && b.words[first+longest].Row&format.ContinuesName != 0 {
		longest++
	}
	for length := longest; length > 1 || length == 1 && marks&format.IsName != 0; length-- {
		from := len(s.Bytes)
		for k := range length {
			s.Bytes = token.AppendName(s.Bytes, b.batch.Key(int(first+k)), k > 0)
		}
		s.endKey(from, want{first, length})
	}
}

func (b *Builder) isStopword(key []byte) bool {
	if len(b.recipe.Stopwords) == 0 {
		return false
	}
	_, found := slices.BinarySearch(b.recipe.Stopwords, StopwordHash(key))
	return found
}

// StopwordHash is how a recipe holds a stopword, which may be a name that its trainer wanted kept out.
func StopwordHash(key []byte) uint32 { return intern.Hash(key) }
