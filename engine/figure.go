package engine

import (
	"context"
	"errors"

	"geokde/engine/geo"
	"geokde/engine/internal/explain"
	"geokde/engine/internal/figure"
	"geokde/engine/internal/option"
	"geokde/engine/internal/pipeline"
	"geokde/engine/maps"
)

type (
	// FigureOptions say how to draw a map: its View, Title, Width, SmoothKm and Scale. The zero value suits any.
	FigureOptions = figure.Options
	// FigureFile is a map on its way to a file, which is untouched until Commit.
	FigureFile = figure.File
)

// CreateFigure starts a PNG, SVG or GeoJSON file, by the path's extension, unless that file is one of the inputs.
// Call it before the work, so that a wrong path costs none of it, and defer Discard.
func CreateFigure(path string, inputs ...string) (*FigureFile, error) {
	return figure.Create(path, inputs...)
}

// PostFigure maps a post's posterior, with the estimate, its runners-up, and the words that pushed most.
// Each word is marked where it points by itself.
func (m *Model) PostFigure(post Post, o FigureOptions) (*maps.Figure, error) {
	e, posterior, err := m.explain(post, figure.RunnersUp)
	if err != nil {
		return nil, err
	}
	p := figure.Posterior{Text: post.Text, Location: post.Location, Explanation: &e, Grid: m.locator.Grid, Gridded: !m.locator.Sparse}
	p.Masses.Weights = posterior
	err = m.file.Use(func() error {
		for slot := range posterior {
			p.Masses.Points = append(p.Masses.Points, m.locator.Point(slot))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return p.Figure(o)
}

// WordFigure maps the kernel density of a word in the training posts. If relative, it maps the word's share
// of all words, over its share overall, which takes out that some places simply write more.
func (m *Model) WordFigure(ctx context.Context, word string, relative bool, o FigureOptions) (*maps.Figure, error) {
	c, words, err := m.usesOf([]string{word})
	if err != nil {
		return nil, err
	}
	if !relative {
		return c.Density(&words[0], o)
	}
	var all []float64
	err = m.file.Use(func() (err error) {
		all, err = explain.AllCounts(ctx, m.file, len(c.Sites))
		return err
	})
	if err != nil {
		return nil, err
	}
	return c.Relative(&words[0], all, o)
}

// VariantFigure maps one variant against another in the training posts, as the local share of the first in both.
// Each variant is one or more forms, whose counts are added up.
func (m *Model) VariantFigure(one, other []string, o FigureOptions) (*maps.Figure, error) {
	if len(one) == 0 || len(other) == 0 {
		return nil, option.Errorf("each of the two variants needs a word")
	}
	c, words, err := m.usesOf(one, other)
	if err != nil {
		return nil, err
	}
	return c.Variants(&words[0], &words[1], o)
}

// usesOf counts each list of forms as one word.
func (m *Model) usesOf(lists ...[]string) (c figure.Corpus, words []figure.Word, err error) {
	provenance := m.file.Settings.Provenance
	c = figure.Corpus{Unit: m.locator.Unit, Grid: m.locator.Grid, Coarse: m.locator.Sparse || provenance.Shareable, Gazetteer: provenance.Gazetteer && m.file.Settings.Recipe.Gazetteer == ""}
	words = make([]figure.Word, len(lists))
	err = m.file.Use(func() (err error) {
		if c.Sites, err = m.locator.Method.Sites(); err != nil {
			return err
		}
		for i, forms := range lists {
			for _, form := range forms {
				form, counts, err := explain.WordCounts(m.file, form, len(c.Sites))
				if err != nil {
					return err
				}
				words[i].Add(form, counts)
			}
		}
		return nil
	})
	return c, words, err
}

// DensityFigure maps how many documents lie where: by their estimates in what Locate wrote, or by their
// geotags in a training corpus. It counts those with neither in the summary's NoGeotag. It smooths only if asked to.
func DensityFigure(ctx context.Context, in Input, o FigureOptions) (*maps.Figure, Summary, error) {
	if err := o.CheckDocuments(); err != nil {
		return nil, Summary{}, err
	}
	in.Geotags, in.NoText, in.Raw = true, true, in.Fields.Lat == "" && in.Fields.Lon == ""
	var density maps.Density
	summary, err := pipeline.Read(ctx, in, func() func(context.Context, []Document, *[]geo.Point) error { return figure.Positions }, func(points *[]geo.Point) error {
		for _, p := range *points {
			density.Add(p)
		}
		return nil
	})
	switch summary.NoGeotag = summary.Documents - density.Points(); {
	case err != nil:
		return nil, summary, err
	case summary.Documents == 0:
		return nil, summary, pipeline.NoGeotags(summary)
	case density.Points() == 0:
		return nil, summary, errors.New("nothing to map: no document has an estimate or a geotag; run geokde locate on the posts first, and map its output")
	}
	f, err := figure.Documents(&density, o)
	return f, summary, err
}
