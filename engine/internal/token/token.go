// Package token turns documents into the keys of a vocabulary.
package token

import (
	"bytes"
	"fmt"
	"unicode"

	"geokde/engine/post"
	"geokde/format"
)

// The tokenizers, by the names that models store. A change to what one of
// them yields needs a new name, or stored models would lose words.
const (
	Paper  = "paper-1"  // lower case, split at all but letters, marks, digits and #@'
	Posts  = "posts-1"  // for real posts in any script
	Geoloc = "geoloc-1" // split at commas and spaces, and taken as they are
)

// Field is the part of a document that a key came from.
type Field uint8

// The fields, in the order that a document's keys come.
const (
	Text          Field = iota
	LocationWords       // the profile location, keyed as words of a text; looked up, never trained on
	Location            // the profile location, under keys of its own
	Language
	Extra
	Fields = int(iota)
)

// The fields that a query has beyond those of the keys.
const (
	Name        Field = Extra + 1 + iota // a place that the text names
	Home                                 // the profile location, as the gazetteer reads it
	QueryFields = int(Home) + 1
)

// Batch holds the keys of several documents, in buffers that it reuses.
type Batch struct {
	Bytes []byte
	Keys  []format.Span
	Ends  [][Fields]int32 // per document and field, where its keys end
}

// Key is the text of the i-th key.
func (b *Batch) Key(i int) []byte { return b.Bytes[b.Keys[i].Start:b.Keys[i].End] }

// UnicodeVersion is that of the tables that the tokenizers follow. A test fails if other tables would change a key.
const UnicodeVersion = unicode.Version

// Tokenizer serves one goroutine.
type Tokenizer struct {
	OwnHandles bool // Tokenize adds the author's handle to the text

	split           func(*splitter, *Batch, []byte)
	profile         bool
	dropRetweetMark bool
	splitter        splitter
	codes           languageCodes
}

// New returns the tokenizer of a recipe.
func New(r *format.Recipe) (*Tokenizer, error) {
	t := &Tokenizer{profile: r.Profile, dropRetweetMark: r.DropRetweetMark}
	switch r.Tokenizer {
	case Paper:
		t.split, t.splitter.rules, t.splitter.dropLinks = (*splitter).split, &paperRules, r.DropLinks
	case Posts:
		t.split, t.splitter.rules, t.splitter.dropLinks = (*splitter).split, &postRules, true
	case Geoloc:
		t.split = splitFeatures
	default:
		return nil, fmt.Errorf("the model uses tokenizer %q, which this release lacks; upgrade geokde", r.Tokenizer)
	}
	return t, nil
}

// Tokenize fills b with the keys of the documents.
func (t *Tokenizer) Tokenize(b *Batch, docs []post.Document) {
	b.Reset()
	for i := range docs {
		doc := &docs[i]
		var ends [Fields]int32
		if ends[Text] = t.AddText(b, doc.Text); t.OwnHandles {
			ends[Text] = b.AddHandle(doc.Handle)
		}
		ends[LocationWords], ends[Location], ends[Language] = t.AddProfile(b, doc.Location, doc.Lang)
		ends[Extra] = b.AddExtras(doc.Features)
		b.Ends = append(b.Ends, ends)
	}
	b.Pad()
}

// Reset empties the batch.
func (b *Batch) Reset() { b.Bytes, b.Keys, b.Ends = b.Bytes[:0], b.Keys[:0], b.Ends[:0] }

// Pad readies the batch for a lookup.
func (b *Batch) Pad() { b.Bytes = append(b.Bytes, make([]byte, format.KeyPadding)...) }

// HasRetweetMark reports whether a text starts as Twitter starts a retweet.
func HasRetweetMark(text []byte) bool {
	return len(text) > 4 && text[0]|0x20 == 'r' && text[1]|0x20 == 't' && text[2] == ' ' && text[3] == '@'
}

// AddText adds the keys of a text, and returns where they end.
func (t *Tokenizer) AddText(b *Batch, text []byte) int32 {
	if t.dropRetweetMark && HasRetweetMark(text) {
		text = text[len("RT "):]
	}
	t.split(&t.splitter, b, text)
	return int32(len(b.Keys))
}

// AddHandle adds the key that a mention of a handle starts with, and returns where the keys end. A number or a full name is no handle.
func (b *Batch) AddHandle(handle []byte) int32 {
	start, digits := len(b.Bytes), 0
	b.Bytes = append(b.Bytes, '@')
	for _, c := range handle {
		if c == '.' || c == '@' {
			break
		}
		switch {
		case c-'0' < 10:
			digits++
		case c|0x20-'a' < 26:
			c |= 0x20
		case c != '_':
			b.Bytes = b.Bytes[:start]
			return int32(len(b.Keys))
		}
		b.Bytes = append(b.Bytes, c)
	}
	if len(b.Bytes)-start > 1+digits {
		b.endKey(start)
	}
	return int32(len(b.Keys))
}

// AddProfile adds the keys of LocationWords, Location and Language, and returns where each field ends.
func (t *Tokenizer) AddProfile(b *Batch, location, lang []byte) (words, own, language int32) {
	start := len(b.Keys)
	if t.profile && len(location) > 0 {
		t.split(&t.splitter, b, location)
	}
	words = int32(len(b.Keys))
	b.addLocation(b.Keys[start:])
	own = int32(len(b.Keys))
	if t.profile && len(lang) > 0 {
		b.addTagged(languageTag, t.codes.normal(lang))
	}
	return words, own, int32(len(b.Keys))
}

// AddExtras adds the keys of further features, and returns where they end.
func (b *Batch) AddExtras(values [][]byte) int32 {
	for position, value := range values {
		b.addExtra(position, value)
	}
	return int32(len(b.Keys))
}

// endKey makes a key of the bytes from start on.
func (b *Batch) endKey(start int) {
	b.Keys = append(b.Keys, format.Span{Start: uint32(start), End: uint32(len(b.Bytes))})
}

func splitFeatures(_ *splitter, b *Batch, text []byte) {
	for feature := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ' ' }) {
		b.Bytes = append(b.Bytes, feature...)
		b.endKey(len(b.Bytes) - len(feature))
	}
}
