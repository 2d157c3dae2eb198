// Package post has the form in which a post travels from a reader, through a model, to a writer.
package post

import "geokde/engine/geo"

// Document is one post. Its slices borrow the reader's buffers: they are valid
// until the batch that holds it has been emitted. An absent field is empty.
type Document struct {
	ID       []byte // the post's own id, or else its number
	Text     []byte
	User     []byte // the author's id, or else the handle
	Location []byte // the free-text location of the author's profile
	Lang     []byte // the language code, as the input has it

	Features [][]byte // one value per field named as a feature
	Kept     [][]byte // one value per field named to be kept
	Raw      []byte   // the original JSON object, when asked for

	// Read only when asked for.
	Handle   []byte    // the author's, without its @
	Mentions []Mention // whom the post's own fields say that it mentions, answers, quotes or repeats
	Time     int64     // in seconds since 1970, if Timed
	Geotag   geo.Point // if Geotagged; a label, never a feature

	Timed     bool
	Geotagged bool
	Retweet   bool
	Numbered  bool // the post has no id of its own
}

// Mention is another account, by its id in the form of Document.User, by its handle, or by both.
type Mention struct{ User, Handle []byte }
