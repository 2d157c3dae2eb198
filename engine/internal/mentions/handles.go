// Package mentions links the authors of an input by whom they talk to, and passes beliefs along the links.
// docs/mentions.md has the whole account.
package mentions

import (
	"bytes"

	"github.com/cespare/xxhash/v2"

	"geokde/engine/post"
)

// account is the hashes of an id and a handle. One that is not known is 0.
type account struct{ id, handle uint64 }

// Batch is who wrote some posts, and whom they mention. Batches can be filled in parallel.
type Batch struct {
	authors   []account
	mentioned []account
	ends      []int    // per post, in mentioned
	hashes    []uint64 // of all those accounts
	folded    []byte
}

// Fill takes the mentions of each post's own fields, and those of its text.
func (b *Batch) Fill(docs []post.Document) {
	b.authors, b.mentioned, b.ends, b.hashes = b.authors[:0], b.mentioned[:0], b.ends[:0], b.hashes[:0]
	for i := range docs {
		doc := &docs[i]
		b.authors = append(b.authors, b.accountOf(doc.User, doc.Handle))
		for _, m := range doc.Mentions {
			b.mentioned = append(b.mentioned, b.accountOf(m.User, m.Handle))
		}
		for handle, rest := nextHandle(doc.Text); handle != nil; handle, rest = nextHandle(rest) {
			if !isListed(handle, doc.Mentions) {
				b.mentioned = append(b.mentioned, b.accountOf(nil, handle))
			}
		}
		b.ends = append(b.ends, len(b.mentioned))
	}
}

func (b *Batch) accountOf(id, handle []byte) (a account) {
	if len(id) > 0 {
		a.id = xxhash.Sum64(id)
		b.hashes = append(b.hashes, a.id)
	}
	if len(handle) > 0 {
		b.folded = append(append(b.folded[:0], 0), handle...) // so that no id has the same hash
		for i, c := range b.folded {
			if c-'A' < 26 {
				b.folded[i] = c | 0x20
			}
		}
		a.handle = xxhash.Sum64(b.folded)
		b.hashes = append(b.hashes, a.handle)
	}
	return a
}

// isListed allows for Mastodon, whose texts leave out the server.
func isListed(handle []byte, listed []post.Mention) bool {
	for _, m := range listed {
		if n := len(handle); (len(m.Handle) == n || len(m.Handle) > n && m.Handle[n] == '@') && bytes.EqualFold(m.Handle[:n], handle) {
			return true
		}
	}
	return false
}

func inName(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' }

// nextHandle passes over addresses, the paths of links, and a handle that the end of a text may have cut.
func nextHandle(text []byte) (handle, rest []byte) {
	for from := 0; ; {
		at := bytes.IndexByte(text[from:], '@')
		if at < 0 {
			return nil, nil
		}
		at += from
		from = at + 1 + handleLength(text[at+1:])
		handle, rest = text[at+1:from], text[from:]
		inWord := at > 0 && (inName(text[at-1]) || text[at-1] == '/')
		if len(handle) > 0 && !inWord && string(rest) != "…" {
			return handle, rest
		}
	}
}

// handleLength takes in a domain, as in ana.bsky.social and ana@example.social.
func handleLength(text []byte) (length int) {
	for length < len(text) && inName(text[length]) {
		length++
	}
	dotted := false
	for end := length; length > 0 && end+1 < len(text); {
		c, next := text[end], text[end+1]
		if c != '.' && c != '-' && c != '@' || next-'a' >= 26 && next-'0' >= 10 {
			break
		}
		for end++; end < len(text) && inName(text[end]); {
			end++
		}
		if dotted = dotted || c == '.'; dotted {
			length = end
		}
	}
	return length
}
