// Package token turns documents into the keys of a vocabulary.
package token

import (
	"bytes"
	"fmt"

	"geokde/engine/corpus"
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

// Batch holds the keys of several documents, in buffers that it reuses.
type Batch struct {
	Bytes []byte
	Keys  []format.Span
	Ends  [][Fields]int32 // per document and field, where its keys end
}

// Key is the text of the i-th key.
func (b *Batch) Key(i int) []byte { return b.Bytes[b.Keys[i].Start:b.Keys[i].End] }

// Tokenizer serves one goroutine.
type Tokenizer struct {
	split    func(*splitter, *Batch, []byte)
	profile  bool
	splitter splitter
	codes    languageCodes
}

// Options are the choices that a tokenizer leaves open.
type Options struct {
	Profile   bool // also read the profile location and the language
	DropLinks bool // in the Paper tokenizer too
}

// New returns the named tokenizer.
func New(name string, o Options) (*Tokenizer, error) {
	t := &Tokenizer{profile: o.Profile}
	switch name {
	case Paper:
		t.split, t.splitter.rules, t.splitter.dropLinks = (*splitter).split, &paperRules, o.DropLinks
	case Posts:
		t.split, t.splitter.rules, t.splitter.dropLinks = (*splitter).split, &postRules, true
	case Geoloc:
		t.split = splitFeatures
	default:
		return nil, fmt.Errorf("the model uses tokenizer %q, which this release lacks; upgrade geokde", name)
	}
	return t, nil
}

// Tokenize fills b with the keys of the documents.
func (t *Tokenizer) Tokenize(b *Batch, docs []corpus.Document) {
	b.Bytes, b.Keys, b.Ends = b.Bytes[:0], b.Keys[:0], b.Ends[:0]
	for i := range docs {
		doc := &docs[i]
		var ends [Fields]int32
		t.split(&t.splitter, b, doc.Text)
		ends[Text] = int32(len(b.Keys))
		if t.profile && len(doc.Location) > 0 {
			t.split(&t.splitter, b, doc.Location)
		}
		ends[LocationWords] = int32(len(b.Keys))
		b.addLocation(b.Keys[ends[Text]:])
		ends[Location] = int32(len(b.Keys))
		if t.profile && len(doc.Lang) > 0 {
			b.addTagged(languageTag, t.codes.normal(doc.Lang))
		}
		ends[Language] = int32(len(b.Keys))
		for position, value := range doc.Features {
			b.addExtra(position, value)
		}
		ends[Extra] = int32(len(b.Keys))
		b.Ends = append(b.Ends, ends)
	}
	b.Bytes = append(b.Bytes, make([]byte, format.KeyPadding)...)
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
