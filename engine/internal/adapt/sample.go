package adapt

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"geokde/engine/post"
)

// A dump may be far larger than memory, and a pipe is read once. So adapting
// works on whole authors, drawn by hash, and on a few posts of each.
const (
	sampleBytes    = 400 << 20
	bytesPerPost   = 450 // beside its text
	postsPerAuthor = 50
)

// sample keeps the authors whose hash has enough leading zeros, and asks for one more whenever it runs full.
type sample struct {
	docs   []post.Document
	arena  post.Arena
	counts map[uint64]uint8
	bytes  int
	zeros  uint
}

func lotOf(doc *post.Document) uint64 {
	if len(doc.User) == 0 {
		return xxhash.Sum64(doc.Text) + xxhash.Sum64(doc.ID)
	}
	return xxhash.Sum64(doc.User)
}

func (s *sample) keeps(lot uint64) bool { return s.zeros == 0 || lot>>(64-s.zeros) == 0 }

func (s *sample) offer(doc *post.Document) {
	lot := lotOf(doc)
	if !s.keeps(lot) || s.counts[lot] == postsPerAuthor {
		return
	}
	if s.counts == nil {
		s.counts = map[uint64]uint8{}
	}
	s.counts[lot]++
	s.docs, s.bytes = append(s.docs, s.arena.Copy(doc)), s.bytes+len(doc.Text)+bytesPerPost
	if s.bytes > sampleBytes {
		s.halve()
	}
}

// halve copies what is left, so that the arena's old blocks are freed.
func (s *sample) halve() {
	s.zeros++
	s.docs = slices.DeleteFunc(s.docs, func(doc post.Document) bool { return !s.keeps(lotOf(&doc)) })
	s.arena, s.counts, s.bytes = post.Arena{}, map[uint64]uint8{}, 0
	for i := range s.docs {
		doc := &s.docs[i]
		*doc, s.bytes = s.arena.Copy(doc), s.bytes+len(doc.Text)+bytesPerPost
		s.counts[lotOf(doc)]++
	}
}
