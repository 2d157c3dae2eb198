package train

import (
	"errors"

	"geokde/engine/internal/intern"
	"geokde/engine/internal/token"
	"geokde/format"
)

// vocabulary gives a draft its keys and their observations. Equal observations are stored once, and share a row.
type vocabulary struct {
	draft   *format.Draft
	keys    intern.Table
	rows    []uint32 // per key, with its marks
	records intern.Table
	rowOf   []uint32 // per record
	scratch format.Observations
}

func newVocabulary(draft *format.Draft) *vocabulary {
	draft.Observations, draft.Offsets = nil, []uint64{0}
	return &vocabulary{draft: draft}
}

// add takes a key that is new. Those added early are found soonest, and their rows lie together.
func (v *vocabulary) add(key []byte, o *format.Observations) {
	d, row := v.draft, uint32(len(v.draft.Offsets)-1)
	start := len(d.Observations)
	d.Observations = o.AppendTo(d.Observations)
	const fewSites = 4 // beyond which the equal observations of two words are too rare to look for
	if record := d.Observations[start:]; len(o.Sites) <= fewSites || o.Note != 0 || o.Class&token.Listed != 0 {
		if number, added := v.records.Add(record, intern.Hash(record)); added {
			v.rowOf = append(v.rowOf, row)
		} else {
			row, d.Observations = v.rowOf[number], d.Observations[:start]
		}
	}
	if len(d.Observations) > start {
		d.Offsets = append(d.Offsets, uint64(len(d.Observations)))
	}
	v.keys.Add(key, intern.Hash(key))
	v.rows = append(v.rows, row)
}

// mark notes a word's part in a name, and adds the word if it has no observations.
func (v *vocabulary) mark(key []byte, mark uint32) {
	number, added := v.keys.Add(key, intern.Hash(key))
	if added {
		v.rows = append(v.rows, format.NoRow)
	}
	v.rows[number] |= mark
}

func (v *vocabulary) finish() (*format.Model, error) {
	d := v.draft
	if d.Settings.Recipe.Gazetteer != "" && len(d.Offsets) > format.NoRow {
		return nil, errors.New("the vocabulary is too large for one model; raise the threshold")
	}
	d.Vocabulary = format.NewVocabulary(len(v.rows))
	if d.Settings.Provenance.Words == 0 {
		d.Settings.Provenance.Words = len(v.rows)
	}
	for number, row := range v.rows {
		if err := d.Vocabulary.Add(v.keys.Key(uint32(number)), row); err != nil {
			return nil, err
		}
	}
	return d.Model()
}
