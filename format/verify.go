package format

import "context"

// Verify checks every page's checksum, and that every word and row is well formed. Call it within Use.
func (m *Model) Verify(ctx context.Context) error {
	const step = 64 << 20
	for _, s := range append(m.sections[:len(m.sections):len(m.sections)], Section{Name: "padding", Bytes: uint64(len(m.body))}) {
		for start := uint64(0); start < s.Bytes; start += step {
			if _, err := m.read(s, start, min(start+step, s.Bytes)); err != nil {
				return err
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
		}
	}
	if m.section(siteLatSection).Bytes > 0 {
		if _, err := m.Sites(); err != nil {
			return err
		}
	}
	var o Observations
	for row := range uint32(m.RowCount()) {
		err := m.ReadObservations(&o, row)
		if err == nil && int(row) < m.StoredRowCount() {
			_, _, err = m.CheckRow(row)
		}
		if err != nil {
			return err
		}
	}
	return m.verifyVocabulary()
}

func (m *Model) verifyVocabulary() error {
	var padded []byte
	return m.EachWord(func(key []byte, word Word) error {
		padded = append(append(padded[:0], key...), make([]byte, KeyPadding)...)
		p, offset := homeOf(padded, uint32(len(key)), m.slots.Bytes)
		found, err := m.search(p, offset)
		if err == nil && (found.ID != word.ID || int(word.Row) >= m.RowCount()) {
			err = damaged("section %s: slot %d", slotsSection, word.ID)
		}
		return err
	})
}
