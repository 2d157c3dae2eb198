package train

import (
	"errors"
	"fmt"
	"slices"

	"geokde/engine/internal/geolocfile"
	"geokde/engine/internal/paper"
	"geokde/engine/internal/token"
	"geokde/format"
)

// Import makes a model, without rows, of one of geoloc's. It keeps the file's prior and centroids, and spreads
// the occurrences anew, so that words wrap at ±180° as in any other model. It uses the file up.
func Import(f *geolocfile.File, p paper.Parameters) (*format.Model, error) {
	documents, err := documentMasses(f.Prior, p.Alpha)
	if err != nil {
		return nil, err
	}
	s := importedSites(f)
	if len(s.sites) == 0 {
		return nil, errors.New("the model has no words: train it again, with a lower --threshold")
	}
	p.Threshold = len(s.sites)
	for word := range uint32(s.words.Len()) {
		if sightings := len(s.of(word)); sightings > 0 {
			p.Threshold = min(p.Threshold, sightings)
		}
	}
	g := paperGrid{Grid: f.Grid, centroids: f.Centroids, fullest: uint32(slices.Index(documents, slices.Max(documents)))}
	draft, words, err := s.draft(g, p)
	if err != nil {
		return nil, err
	}

	// The draft took each site for one document. The file's prior knows better.
	masses := paper.Masses{Documents: documents, Words: make([]float32, len(documents)), Centroids: f.Centroids}
	for slot, cell := range draft.Cells.Number {
		if cell != format.NoCell {
			masses.Words[cell] = draft.Cells.Words[slot]
		}
	}
	if draft.Settings.Shape, draft.Cells, err = paper.Layout(f.Grid, p, len(words), masses); err != nil {
		return nil, err
	}
	for cell, mass := range documents {
		if mass > 0 { // rounding the prior a second time could lose it
			draft.Cells.Candidates.Add(uint32(cell))
		}
	}
	return s.finish(draft, words)
}

// documentMasses undoes the prior, whose least value is that of a cell with α alone.
func documentMasses(prior []float32, alpha float64) ([]float32, error) {
	least, most := float64(slices.Min(prior)), float64(slices.Max(prior))
	switch {
	case least < 1e-15 || most > 1:
		return nil, fmt.Errorf("the prior is incomplete or out of range: %w", format.ErrDamaged)
	case least == most:
		return nil, errors.New("every cell has the same prior, as geoloc leaves it when --sigma is over 12.6 or far below a cell's size: train the model again")
	}
	masses := make([]float32, len(prior))
	for cell, probability := range prior {
		masses[cell] = float32((float64(probability)/least - 1) * alpha)
	}
	return masses, nil
}

func importedSites(f *geolocfile.File) *paperSites {
	s := &paperSites{
		Corpus: &Corpus{Reading: Reading{Recipe: PaperRecipe(token.Geoloc, false), Note: "converted from a model of geoloc"}, words: f.Words},
		index:  index{starts: make([]uint64, f.Words.Len()+2), sites: make([]uint32, 0, len(f.Occurrences))},
		points: f.Sites, documents: slices.Repeat([]float32{1}, len(f.Sites)),
	}
	slices.Sort(f.Occurrences)
	for _, o := range f.Occurrences {
		if len(f.Words.Key(o.Word())) > 0 { // an empty one was a lone carriage return
			s.starts[o.Word()+1]++
			s.sites = append(s.sites, o.Site())
		}
	}
	for word := range s.starts[1:] {
		s.starts[word+1] += s.starts[word]
	}
	return s
}
