package fold

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Gap is what stands before a word. A later one outweighs an earlier.
type Gap uint8

// The gaps. A name reaches across none from Comma on.
const (
	Glued Gap = iota // nothing: between ideographs, or where the case or script changes
	Space
	Dash  // a hyphen or full stop
	Comma // or a bracket, or a dash with spaces
	Break // a slash, an emoji, or the start of the text
)

// Script is the kind of a word's characters. Those from Han on are written without spaces, so each is a word.
type Script uint8

// The scripts.
const (
	Alphabet Script = iota
	Digits
	Flag
	Han
	Kana
	Hangul
)

// Word is a span of Words.Text.
type Word struct {
	Start, End        int
	Letters, Capitals int
	Gap               Gap
	Script            Script
}

// Words is a text as folded words. Text has no spaces, so that "NewYork" and "N.Y." need no entries of their own.
type Words struct {
	Text []byte
	List []Word
}

// FlagMark starts the word for a flag, before the letters of its code.
const FlagMark = '#'

func scriptOf(r rune) Script {
	switch {
	case r <= '9' && r >= '0', 0xff10 <= r && r <= 0xff19:
		return Digits
	case r < 0x3005:
		return Alphabet
	case 0x3041 <= r && r <= 0x30ff && r != 'ヶ':
		return Kana
	case r <= 0x9fff, 0xf900 <= r && r <= 0xfaff:
		return Han
	case 0xac00 <= r && r <= 0xd7a3:
		return Hangul
	}
	return Alphabet
}

// Split reads at most limit words of a text, and leaves out links and handles.
func (w *Words) Split(text []byte, limit int) {
	w.Text, w.List = w.Text[:0], w.List[:0]
	gap, lower := Break, false
	for len(text) > 0 && len(w.List) < limit {
		if gap != Glued && isLink(text) {
			_, text, _ = bytes.Cut(text, []byte(" "))
			gap = Break
			continue
		}
		r, size := utf8.DecodeRune(text)
		text = text[size:]
		if r > 0xffff && w.flag(r, gap) {
			gap = Glued
			continue
		}
		start := len(w.Text)
		var inWord bool
		if w.Text, inWord = appendRune(w.Text, r); !inWord {
			gap = widen(gap, r)
			continue
		}
		if len(w.Text) == start {
			continue
		}
		script, upper := scriptOf(r), unicode.IsUpper(r)
		if last := len(w.List) - 1; gap != Glued || script >= Han || script != w.List[last].Script || upper && lower {
			w.begin(start, gap, script)
		}
		word := &w.List[len(w.List)-1]
		word.End = len(w.Text)
		word.Letters++
		if upper {
			word.Capitals++
		}
		gap, lower = Glued, !upper && word.Letters > 1
	}
	w.shorten()
}

func (w *Words) begin(start int, gap Gap, script Script) {
	if last := len(w.List) - 1; last >= 0 && (script == Flag || w.List[last].Script == Flag) {
		gap = Comma
	}
	w.List = append(w.List, Word{Start: start, End: start, Gap: gap, Script: script})
}

// flag takes in a regional indicator, or a tag letter as in the flag of Scotland.
func (w *Words) flag(r rune, gap Gap) bool {
	first, length := '🇦', 2
	if r >= 0xe0000 {
		first, length = 0xe0061, 5
	}
	if r < first || r >= first+26 {
		return false
	}
	if last := len(w.List) - 1; last < 0 || gap != Glued || w.List[last].Script != Flag || w.List[last].Letters >= length {
		w.begin(len(w.Text), Break, Flag)
		w.Text = append(w.Text, FlagMark)
	}
	w.Text = append(w.Text, byte('a'+r-first))
	word := &w.List[len(w.List)-1]
	word.End, word.Letters = len(w.Text), word.Letters+1
	return true
}

func isLink(text []byte) bool {
	switch text[0] {
	case 'h':
		return bytes.HasPrefix(text, []byte("http"))
	case 'w':
		return bytes.HasPrefix(text, []byte("www."))
	case '@':
		return len(text) > 1 && 'a' <= text[1] && text[1] <= 'z'
	}
	return false
}

func widen(gap Gap, r rune) Gap {
	switch r {
	case ' ', '_', '#', '\u00a0', '\u3000', '`':
		if gap == Dash {
			return gap
		}
		return max(gap, Space)
	case '.':
		return max(gap, Dash)
	case '-', '–', '—':
		if gap == Space {
			return Comma
		}
		return max(gap, Dash)
	case ',', '，', '、', '،', '(', ')', '（', '）', ':', ';':
		return max(gap, Comma)
	}
	return Break
}

// abbreviation returns the short form of a word that names have in both, or "".
func abbreviation(word []byte) string {
	switch string(word) {
	case "saint", "sankt":
		return "st"
	case "sainte":
		return "ste"
	case "santa":
		return "sta"
	case "santo":
		return "sto"
	case "fort":
		return "ft"
	case "mount":
		return "mt"
	case "general", "gral":
		return "gen"
	case "puerto":
		return "pto"
	case "ciudad":
		return "cd"
	case "heights":
		return "hts"
	case "beach":
		return "bch"
	}
	return ""
}

// shorten abbreviates words in place.
func (w *Words) shorten() {
	end := 0
	for i := range w.List {
		word := &w.List[i]
		text := w.Text[word.Start:word.End]
		word.Start = end
		if short := abbreviation(text); short != "" && len(w.List) > 1 {
			end += copy(w.Text[end:], short)
		} else {
			end += copy(w.Text[end:], text)
		}
		word.End = end
	}
	w.Text = w.Text[:end]
}

// String folds a name, with one space between its words.
func String(name string) string {
	var w Words
	w.Split([]byte(name), len(name))
	var b strings.Builder
	for i, word := range w.List {
		if i > 0 && word.Gap != Glued {
			b.WriteByte(' ')
		}
		b.Write(w.Text[word.Start:word.End])
	}
	return b.String()
}
