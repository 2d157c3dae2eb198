package token

import (
	"encoding/binary"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"geokde/format"
)

// wordBuilder splits a run character by character, and appends the normal form of its words to a batch.
type wordBuilder struct {
	*rules
	batch *Batch

	start     int  // of the word under way, in the batch's bytes
	open      kind // of the word under way; separator if there is none
	quoted    bool // an apostrophe waits to see whether a letter follows
	order     uint8
	recompose bool // the word may not be in normal form yet
	uneven    bool // its characters may not all be three bytes without marks
	scratch   []byte
	composer  norm.Iter
}

func (w *wordBuilder) split(b *Batch, run []byte, r *rules) {
	w.rules, w.batch = r, b
	w.add(run)
	w.endWord()
}

func (w *wordBuilder) add(text []byte) {
	for len(text) > 0 {
		if w.open == separator || (w.open == letter || w.open == unspaced) && !w.quoted {
			if text = w.addPlain(text); len(text) == 0 {
				return
			}
		}
		r, size := utf8.DecodeRune(text)
		text = text[size:]
		c := w.runes.of(r)
		switch c.kind {
		case ignored:
		case separator:
			w.endWord()
		case expansion:
			expanded, _ := w.runes.expansions.Load(r)
			w.add(expanded.([]byte))
		case apostrophe:
			if w.quoted || w.open != letter {
				w.endWord()
			}
			w.quoted = w.open == letter
		case mark:
			if w.open == letter || w.open == unspaced {
				w.append(c)
			}
		case flagTag:
			if w.open == symbol {
				w.append(c)
			}
		case sigma:
			last, _ := utf8.DecodeLastRune(w.batch.Bytes) // already in lower case, if it has one
			if next, _ := utf8.DecodeRune(text); w.open == letter && unicode.IsLower(last) && !unicode.IsLower(unicode.ToLower(next)) {
				c = w.runes.of('ς')
			}
			c.kind = letter
			w.addVisible(c)
		default:
			w.addVisible(c)
		}
	}
}

// addPlain starts or extends a word for as long as its characters are of one kind and need
// no normalizing, which is nearly always, and returns the rest. It keeps its state in registers.
func (w *wordBuilder) addPlain(text []byte) []byte {
	out, open, table := slices.Grow(w.batch.Bytes, 2*len(text)+4), w.open, &w.runes
	at, read, order, sizes := len(out), 0, w.order, uint8(0)
	out = out[:cap(out)]
	for read < len(text) {
		r, size := rune(text[read]), 1
		switch {
		case r < utf8.RuneSelf:
		case r >= 0xc2 && r < 0xe0 && read+1 < len(text) && text[read+1]&0xc0 == 0x80:
			r, size = r&0x1f<<6|rune(text[read+1]&0x3f), 2
		case r&0xf0 == 0xe0 && read+2 < len(text) && text[read+1]&0xc0 == 0x80 && text[read+2]&0xc0 == 0x80 && (r > 0xe0 || text[read+1] >= 0xa0):
			r, size = r&0xf<<12|rune(text[read+1]&0x3f)<<6|rune(text[read+2]&0x3f), 3
		default:
			r = 0 // a separator, which ends the loop
		}
		page := table.pages[r/pageRunes].Load()
		if page == nil {
			break
		}
		c := &page[r%pageRunes]
		if c.kind == separator || c.composes {
			break
		}
		if c.kind != open {
			if open == separator && (c.kind == letter || c.kind == unspaced) {
				open, w.start = c.kind, at
			} else if c.kind == mark && open != separator && (c.order == 0 || c.order >= order) {
				sizes = 1
			} else {
				break
			}
		}
		binary.LittleEndian.PutUint32(out[at:], c.utf8)
		at, read, order, sizes = at+int(c.size), read+size, c.order, sizes|(c.size^3)
	}
	w.batch.Bytes, w.open, w.order, w.uneven = out[:at], open, order, w.uneven || sizes != 0
	return text[read:]
}

func (w *wordBuilder) addVisible(c character) {
	switch {
	case c.kind == letter && (w.open == letter || w.open == sigil):
		if w.quoted {
			w.batch.Bytes, w.quoted = append(w.batch.Bytes, '\''), false
		}
	case c.kind == unspaced && w.open == unspaced:
	case c.kind == flagLetter && w.open == flagLetter:
		c.kind = symbol
	default:
		w.endWord()
		w.start = len(w.batch.Bytes)
	}
	w.open = c.kind
	w.append(c)
}

func (w *wordBuilder) append(c character) {
	w.recompose = w.recompose || c.composes || c.order != 0 && c.order < w.order
	w.order, w.uneven = c.order, w.uneven || c.size != 3 || c.kind == mark || w.recompose
	b := w.batch
	b.Bytes = binary.LittleEndian.AppendUint32(b.Bytes, c.utf8)[:len(b.Bytes)+int(c.size)]
}

func (w *wordBuilder) endWord() {
	b := w.batch
	if w.recompose && w.posts {
		w.scratch, b.Bytes = append(w.scratch[:0], b.Bytes[w.start:]...), b.Bytes[:w.start]
		for w.composer.Init(norm.NFC, w.scratch); !w.composer.Done(); {
			b.Bytes = append(b.Bytes, w.composer.Next()...)
		}
	}
	switch w.open {
	case separator, sigil:
	case unspaced:
		w.addPairs()
	default:
		b.endKey(w.start)
	}
	w.open, w.quoted, w.order, w.recompose, w.uneven = separator, false, 0, false, false
}

// addPairs makes a key of every two neighbouring characters, each with its marks, or of a lone one.
func (w *wordBuilder) addPairs() {
	b := w.batch
	if start := w.start; !w.uneven {
		for ; start+6 < len(b.Bytes); start += 3 {
			b.Keys = append(b.Keys, format.Span{Start: uint32(start), End: uint32(start + 6)})
		}
		b.endKey(start)
		return
	}
	first, second := w.start, w.start
	for at := w.start; at < len(b.Bytes); {
		r, size := utf8.DecodeRune(b.Bytes[at:])
		if at > w.start && w.runes.of(r).kind != mark {
			if second > w.start {
				b.Keys = append(b.Keys, format.Span{Start: uint32(first), End: uint32(at)})
			}
			first, second = second, at
		}
		at += size
	}
	b.endKey(first)
}
