package post

import "slices"

// Arena holds copies of documents, which outlive the reader's buffers. The zero value is empty.
type Arena struct{ free []byte }

func (a *Arena) copy(value []byte) []byte {
	const blockBytes = 64 << 10
	if len(value) == 0 {
		return value[:0:0]
	}
	if len(value) > len(a.free) {
		a.free = make([]byte, max(len(value), blockBytes))
	}
	n := copy(a.free, value)
	value, a.free = a.free[:n:n], a.free[n:]
	return value
}

// Copy returns a document that borrows nothing but the arena.
func (a *Arena) Copy(of *Document) Document {
	d := *of
	for _, value := range [...]*[]byte{&d.ID, &d.Text, &d.User, &d.Location, &d.Lang, &d.Raw, &d.Handle} {
		*value = a.copy(*value)
	}
	d.Features, d.Kept, d.Mentions = slices.Clone(d.Features), slices.Clone(d.Kept), slices.Clone(d.Mentions)
	for _, values := range [...][][]byte{d.Features, d.Kept} {
		for i := range values {
			values[i] = a.copy(values[i])
		}
	}
	for i, m := range d.Mentions {
		d.Mentions[i] = Mention{a.copy(m.User), a.copy(m.Handle)}
	}
	return d
}
