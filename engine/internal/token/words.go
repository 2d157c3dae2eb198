package token

import (
	"encoding/binary"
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
	growth    int  // how many more bytes expansions may add to this text
	scratch   []byte
	composer  norm.Iter
}

// freeGrowth is how many bytes expansions may add to a text, beyond doubling it. After that they only
// separate words. U+FDFA stands for 18 characters, so a long line of it would take gigabytes.
const freeGrowth = 64 << 10

// split adds words up to a separator or the end of some symbols, and returns how many bytes of the run are left.
func (w *wordBuilder) split(b *Batch, run []byte, r *rules) int {
	w.rules, w.batch = r, b
	left := w.add(run, true)
	w.endWord()
	return left
}

func (w *wordBuilder) add(text []byte, mayStop bool) (left int) {
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		c := w.runes.of(r)
		if mayStop && w.open == symbol && (c.kind == letter || c.kind == unspaced) {
			return len(text)
		}
		text = text[size:]
		if c.kind == w.open && c.kind == letter && !w.quoted {
			w.append(c)
			continue
		}
		switch c.kind {
		case ignored:
		case separator:
			if w.endWord(); mayStop {
				return len(text)
			}
		case expansion:
			expanded, _ := w.runes.expansions.Load(r)
			if w.growth -= len(expanded.([]byte)) - size; w.growth >= 0 {
				w.add(expanded.([]byte), false)
			} else {
				w.endWord()
			}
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
	return 0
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
	w.order = c.order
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
	w.open, w.quoted, w.order, w.recompose = separator, false, 0, false
}

// addPairs makes a key of every two neighbouring characters, each with its marks, or of a lone one.
func (w *wordBuilder) addPairs() {
	b := w.batch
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
