// Package corpus reads posts from files as collection tools and people save them.
package corpus

import "geokde/engine/post"

// Document is one post.
type Document = post.Document
