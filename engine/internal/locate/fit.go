package locate

import (
	"cmp"
	"slices"

	"github.com/cespare/xxhash/v2"

	"geokde/engine/internal/method"
	"geokde/engine/internal/query"
	"geokde/engine/post"
)

// Lot is an author's hash, and the number of a post or author that stands for them.
type Lot struct {
	Hash   uint64
	Number int
}

// Lots decide which authors a fit sees, whatever their order.
type Lots []Lot

func (l Lots) drawn() Lots {
	const authors = 6000 // whose shares are then good to about a percent
	slices.SortFunc(l, func(a, b Lot) int { return cmp.Compare(a.Hash, b.Hash) })
	return l[:min(len(l), authors)]
}

// Fits reports whether the locator is to be fitted to its input, and has not been.
func (l *Locator) Fits() bool { return l.Fit && l.Adjustment == nil }

// Adjusted returns the locator with an adjustment.
func (l *Locator) Adjusted(a *method.Adjustment) (*Locator, error) {
	options := l.Options
	options.Adjustment = a
	return l.NewLocator(options)
}

// FitToPosts returns the worker's locator, fitted to those of the documents that have a lot.
func (w *Worker) FitToPosts(docs []post.Document, lots Lots) (*Locator, error) {
	var drawn []post.Document
	for _, lot := range lots.drawn() {
		drawn = append(drawn, docs[lot.Number])
	}
	var posts Posts
	if err := w.Gather(&posts, drawn, false); err != nil {
		return nil, err
	}
	return w.fitTo(func() []query.Query { return posts.queries })
}

// FitToAuthors returns the locator, fitted to a pool.
func (l *Locator) FitToAuthors(p *Pool) (*Locator, error) {
	lots := make(Lots, p.Len())
	for author := range lots {
		lots[author] = Lot{xxhash.Sum64(p.ID(author)), author}
	}
	return l.fitTo(func() (queries []query.Query) {
		for _, lot := range lots.drawn() {
			q, _ := p.authors[lot.Number].Query(l.File, nil)
			queries = append(queries, q)
		}
		return queries
	})
}

func (l *Locator) fitTo(sample func() []query.Query) (*Locator, error) {
	var a *method.Adjustment
	err := l.File.Use(func() (err error) {
		a, err = l.Method.Adjust(sample(), l.Source)
		return err
	})
	if err != nil {
		return nil, err
	}
	return l.Adjusted(a)
}
