package train

import (
	"slices"

	"geokde/engine/post"
)

// heldTexts keeps the posts of authors that may be held out, so that they can go through the
// same code as any post that is located. It keeps those whose lot is lowest, within a budget.
type heldTexts struct {
	posts    []heldText
	perLot   map[uint64]int
	bytes    int
	halvings uint // only lots below 2^(64−halvings) are kept
}

type heldText struct {
	*post.Document // nil once it is let go
	lot            uint64
}

const (
	heldBytes  = 48 << 20
	mostPooled = 200 // posts of one author
)

// lotOf decides an author's fold.
func lotOf(author uint64) uint64 { return mix(mix(author, 0), 0) }

func (h *heldTexts) keeps(lot uint64) bool { return h.halvings == 0 || lot>>(64-h.halvings) == 0 }

func sizeOf(doc *post.Document) int {
	const overhead = 400
	return len(doc.Text) + len(doc.Location) + overhead
}

// offer returns the post's place plus one, or 0 if it is not kept.
func (h *heldTexts) offer(doc *post.Document, author uint64) int32 {
	const longest, mostHalvings = 1 << 20, 30
	lot := lotOf(author)
	if !h.keeps(lot) || h.perLot[lot] == mostPooled {
		return 0
	}
	if h.perLot == nil {
		h.perLot = map[uint64]int{}
	}
	kept := &post.Document{Text: slices.Clone(doc.Text[:min(len(doc.Text), longest)]), Location: slices.Clone(doc.Location), Lang: slices.Clone(doc.Lang)}
	for _, value := range doc.Features {
		kept.Features = append(kept.Features, slices.Clone(value))
	}
	h.perLot[lot]++
	h.posts, h.bytes = append(h.posts, heldText{kept, lot}), h.bytes+sizeOf(kept)
	for h.bytes > heldBytes && h.halvings < mostHalvings {
		h.halvings++
		for i, text := range h.posts {
			if text.Document != nil && !h.keeps(text.lot) {
				h.posts[i].Document, h.bytes = nil, h.bytes-sizeOf(text.Document)
				delete(h.perLot, text.lot)
			}
		}
	}
	return int32(len(h.posts))
}

// of is nil where a document's text was not kept.
func (h *heldTexts) of(d *document) *post.Document {
	if d.held == 0 {
		return nil
	}
	return h.posts[d.held-1].Document
}
