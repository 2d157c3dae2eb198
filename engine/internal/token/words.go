package token

import (
	"encoding/binary"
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
		r, size := decodeRune(text)
		text = text[size:]
		c := w.runes.of(r)
		if c.kind == w.open && (c.kind == letter || c.kind == unspaced) && !w.quoted {
			w.append(c)
			continue
		}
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
			if next, _ := utf8.DecodeRune(text); w.open == letter && w.runes.of(next).kind == separator {
				c = w.runes.of('ς')
			}
			c.kind = letter
			w.addVisible(c)
		default:
			w.addVisible(c)
		}
	}
}

// decodeRune is utf8.DecodeRune, with the usual lengths first and without a call.
func decodeRune(text []byte) (rune, int) {
	switch b := text[0]; {
	case b < utf8.RuneSelf:
		return rune(b), 1
	case b-0xc2 < 0xe0-0xc2 && len(text) > 1 && text[1]&0xc0 == 0x80:
		return rune(b&0x1f)<<6 | rune(text[1]&0x3f), 2
	}
	return utf8.DecodeRune(text)
}

func (w *wordBuilder) addVisible(c character) {
	switch {
	case c.kind == letter && (w.open == letter || w.open == sigil):
		if w.quoted {
			w.batch.Bytes, w.quoted = append(w.batch.Bytes, '\''), false
		}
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
	w.recompose = w.recompose || c.composes || c.order-1 < w.order-1 && w.order != 0
	w.order = c.order
	b := w.batch
	b.Bytes = binary.LittleEndian.AppendUint32(b.Bytes, c.utf8)[:len(b.Bytes)+int(c.size)]
}

func (w *wordBuilder) endWord() {
	b, open := w.batch, w.open
	if w.recompose && w.posts {
		w.scratch, b.Bytes = append(w.scratch[:0], b.Bytes[w.start:]...), b.Bytes[:w.start]
		for w.composer.Init(norm.NFC, w.scratch); !w.composer.Done(); {
			b.Bytes = append(b.Bytes, w.composer.Next()...)
		}
	}
	w.open, w.quoted, w.order, w.recompose = separator, false, 0, false
	switch open {
	case separator, sigil:
	case unspaced:
		w.addPairs()
	default:
		b.endKey(w.start)
	}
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
