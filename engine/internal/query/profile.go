package query

import (
	"geokde/engine/internal/intern"
	"geokde/engine/internal/token"
	"geokde/engine/internal/toponym"
	"geokde/engine/post"
	"geokde/format"
)

// profileCache remembers what locations and language codes come to, since most of them repeat.
type profileCache struct {
	locations, languages profileTable
	batch                token.Batch
	words                []format.Word
}

type profileTable struct {
	texts   intern.Table
	entries []profileEntry
	terms   []Term
}

type profileEntry struct {
	home       *toponym.Home
	start      uint32 // in terms
	terms      uint16
	knownWords uint16
}

// A table starts afresh when it has this many texts, which take some 15 MB. A text over longestProfile bytes is cut.
const mostProfiles, longestProfile = 1 << 17, 1 << 10

func (b *Builder) addProfile(q *Query, doc *post.Document) error {
	if len(doc.Location) > 0 {
		e, err := b.addCached(&b.profiles.locations, doc.Location, false)
		if err != nil {
			return err
		}
		q.Home, q.Words = e.home, q.Words+int(e.knownWords)
	}
	if len(doc.Lang) > 0 {
		e, err := b.addCached(&b.profiles.languages, doc.Lang, true)
		q.Informed = e.terms > 0 && b.recipe.LanguageAlone
		return err
	}
	return nil
}

func (b *Builder) addCached(t *profileTable, text []byte, isLanguage bool) (e profileEntry, err error) {
	text = text[:min(len(text), longestProfile)]
	hash := intern.Hash(text)
	if number, found := t.texts.Find(text, hash); found {
		e = t.entries[number]
	} else {
		if len(t.entries) == mostProfiles {
			*t = profileTable{}
		}
		if e, err = b.readProfile(t, text, isLanguage); err != nil {
			return e, err
		}
		t.texts.Add(text, hash)
		t.entries = append(t.entries, e)
	}
	b.terms = append(b.terms, t.terms[e.start:][:e.terms]...)
	return e, nil
}

// readProfile adds the terms of a location or a language code to the table.
func (b *Builder) readProfile(t *profileTable, text []byte, isLanguage bool) (e profileEntry, err error) {
	c, location, lang := &b.profiles, text, []byte(nil)
	if isLanguage {
		location, lang = nil, text
	} else if b.homes != nil {
		e.home = b.homes.Read(text)
	}
	c.batch.Reset()
	wordsEnd, ownEnd, _ := b.tokenizer.AddProfile(&c.batch, location, lang)
	c.batch.Pad()
	keys := c.batch.Keys
	if e.home != nil && e.home.Whole && ownEnd > 0 {
		// Its words would say the same again, and less well: "Paris" in "Paris, TX". What profiles say of the whole still counts.
		keys, wordsEnd, ownEnd = keys[ownEnd-1:], 0, 1
	}
	if c.words, err = b.finder.Lookup(c.words[:0], c.batch.Bytes, keys); err != nil {
		return e, err
	}
	for i, word := range c.words {
		if b.recipe.Gazetteer != "" && word.ID != format.Unknown {
			if c.words[i].Row &= format.NoRow; c.words[i].Row == format.NoRow {
				c.words[i] = format.Word{ID: format.Unknown}
			}
		}
	}
	e.start = uint32(len(t.terms))
	t.terms, _ = b.merger.merge(t.terms, c.words[:wordsEnd], token.LocationWords)
	t.terms, _ = b.merger.merge(t.terms, c.words[wordsEnd:ownEnd], token.Location)
	t.terms, _ = b.merger.merge(t.terms, c.words[ownEnd:], token.Language)
	e.terms, e.knownWords = uint16(len(t.terms)-int(e.start)), uint16(locationWords(b.model, t.terms[e.start:], e.home))
	return e, nil
}
