package token

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/language"

	"geokde/format"
)

// A key that is not a word of the text starts with a control byte, which no word holds.
const (
	stemTag = 1 + iota
	locationWordTag
	locationPairTag
	locationWholeTag
	languageTag
	extraTag
	letterTag
	nameTag
)

// Class is a kind of key of the Posts tokenizer. Models store these numbers.
type Class uint8

// The classes.
const (
	Word Class = iota
	Hashtag
	Mention
	Symbol
	Unspaced // a pair of characters of a script without spaces
	Stem     // the start of a rare word
	LocationWord
	LocationPair
	LocationWhole
	LanguageCode
	ExtraValue
	Letter   // the rarest of a rare word
	TownName // in a text; ClassOf gives this for every name
	RegionName
	CountryName
	HomeTown // in a profile; these have no key
	HomeRegion
	HomeCountry
	Classes = int(iota)
)

// ClassOf tells the class of a key.
func ClassOf(key []byte) Class {
	first, _ := utf8.DecodeRune(key)
	switch {
	case first >= 'a' && first <= 'z':
		return Word
	case isCommonHan(first): // spares a cache miss
		return Unspaced
	case first >= stemTag && first <= nameTag:
		return Stem + Class(first-stemTag)
	case first == '#':
		return Hashtag
	case first == '@':
		return Mention
	}
	switch postRules.runes.of(first).kind {
	case symbol, flagLetter:
		return Symbol
	case unspaced:
		return Unspaced
	default:
		return Word
	}
}

func isCommonHan(r rune) bool { return r >= 0x4e00 && r <= 0x9fff }

// Field is where a key of the class belongs, unless it is among the LocationWords.
func (c Class) Field() Field {
	switch {
	case c >= HomeTown:
		return Home
	case c >= TownName:
		return Name
	case c == Letter:
		return Text
	case c == ExtraValue:
		return Extra
	case c == LanguageCode:
		return Language
	case c >= LocationWord:
		return Location
	default:
		return Text
	}
}

// Listed marks, in a stored class, that no post has the word: only a list of places or of a language's words.
const Listed = 1 << 7

// Unlisted is a stored class without that mark.
func Unlisted(class uint8) Class { return min(Class(class&^Listed), Class(Classes-1)) }

// StandsIn reports whether keys of the class only stand in for unknown words.
func (c Class) StandsIn() bool { return c == Stem || c == Letter }

// AppendName appends the key of a place's name, or with more set, the next of its words.
func AppendName(dst, word []byte, more bool) []byte {
	if more {
		return append(append(dst, ' '), word...)
	}
	return append(append(dst, nameTag), word...)
}

// MostNameWords is the length of the longest name that is looked for in a text.
const MostNameWords = 4

// IsLocationWord tells from a key's first byte whether its class is LocationWord.
func IsLocationWord(first byte) bool { return first == locationWordTag }

// Display is a key of the Posts tokenizer as a person would read it.
func Display(key []byte) string {
	switch class := ClassOf(key); {
	case class == ExtraValue:
		return string(key[min(2, len(key)):])
	case class == LocationWhole:
		return `"` + string(key[1:]) + `"`
	case class == Stem:
		return string(key[1:]) + "…"
	case class == Letter:
		return "…" + string(key[1:]) + "…"
	case class >= LocationWord:
		return string(key[1:])
	default:
		return string(key)
	}
}

func (b *Batch) addTagged(tag byte, value []byte) {
	if start := len(b.Bytes); len(value) > 0 {
		b.Bytes = append(append(b.Bytes, tag), value...)
		b.endKey(start)
	}
}

// addLocation adds a location's words, its pairs of words, and the whole of it.
func (b *Batch) addLocation(words []format.Span) {
	for i := range words {
		b.addJoined(locationWordTag, words[i:i+1])
		if i > 0 {
			b.addJoined(locationPairTag, words[i-1:i+1])
		}
	}
	if len(words) > 0 {
		b.addJoined(locationWholeTag, words)
	}
}

func (b *Batch) addJoined(tag byte, words []format.Span) {
	start := len(b.Bytes)
	for _, word := range words {
		b.Bytes = append(append(b.Bytes, tag), b.Bytes[word.Start:word.End]...)
		tag = ' '
	}
	b.endKey(start)
}

func (b *Batch) addExtra(position int, value []byte) {
	if start, value := len(b.Bytes), bytes.TrimSpace(value); len(value) > 0 {
		b.Bytes = append(append(b.Bytes, extraTag, byte(position)), value...)
		b.endKey(start)
	}
}

// MaxExtras is how many further fields can be features.
const MaxExtras = 32

// languageCodes remembers the normal form of the codes met so far.
type languageCodes map[string][]byte

// normal is the code of the base language, or empty where the code names none.
func (c *languageCodes) normal(code []byte) []byte {
	const most, longest = 4096, 64
	if known, ok := (*c)[string(code)]; ok || len(code) > longest {
		return known
	}
	if *c == nil || len(*c) == most {
		*c = languageCodes{}
	}
	name, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(string(code))), "_", "-"), "-")
	if tag, err := language.All.Parse(name); err == nil {
		base, _, _ := tag.Raw()
		name = base.String()
	}
	switch {
	case name == "nb":
		name = "no"
	case name == "und", name == "zxx", name == "na", len(name) == 3 && name >= "qaa" && name <= "qtz":
		name = "" // undetermined, missing, or one of Twitter's codes for posts without words
	}
	(*c)[string(code)] = []byte(name)
	return (*c)[string(code)]
}
