// Package corpus reads posts from files as collection tools and people save them.
package corpus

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

	Geotag    geo.Point // a label, never a feature; read only when asked for
	Geotagged bool
	Retweet   bool
}
