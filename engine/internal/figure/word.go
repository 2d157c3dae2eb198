package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"geokde/engine/geo"
	"geokde/engine/maps"
	"geokde/engine/places"
)

// Corpus is where a model's training posts lie, and how it counts their words.
type Corpus struct {
	Sites     []geo.Point
	Unit      string // of the counts, such as "authors"
	Grid      geo.Grid
	Coarse    bool // a site is a whole cell, not a post's own position
	Gazetteer bool // a town's name also counts at that town
}

// Word is a word, or several forms of one, with its count at each site of a Corpus.
type Word struct {
	Forms  []string
	Counts []float64
}

// Add counts a further form, unless the word has it.
func (w *Word) Add(form string, counts []float64) {
	if slices.Contains(w.Forms, form) {
		return
	}
	if w.Forms = append(w.Forms, form); w.Counts == nil {
		w.Counts = make([]float64, len(counts))
	}
	for site, count := range counts {
		w.Counts[site] += count
	}
}

func (w *Word) String() string { return "“" + strings.Join(w.Forms, ", ") + "”" }

func (c *Corpus) masses(counts []float64) maps.Masses {
	return maps.Masses{Points: c.Sites, Weights: counts}
}

// Density maps the kernel density of a word.
func (c *Corpus) Density(w *Word, o Options) (*maps.Figure, error) {
	const shownRange = 100
	f, err := c.usage(w, maps.Linear, &o)
	if err != nil {
		return nil, err
	}
	uses := c.masses(w.Counts)
	smooth(f, uses, c.kernel(&o, f.View, uses.Total(), 1), capitalized(c.Unit))
	blankTail(f, shownRange)
	return f, nil
}

// Relative maps a word's local share of all words over its share overall, given the count of all words at each site.
func (c *Corpus) Relative(w *Word, allCounts []float64, o Options) (*maps.Figure, error) {
	f, err := c.usage(w, maps.Ratio, &o)
	if err != nil {
		return nil, err
	}
	uses, all := c.masses(w.Counts), c.masses(allCounts)
	total := uses.Total()
	k := c.kernel(&o, f.View, total, shareWidening)
	f.Cells = k.Share(uses.Near(f.View, k), all.Near(f.View, k), total/max(all.Total(), total))
	f.Smoothed, f.Interpolated, f.Legend = true, true, fmt.Sprintf("Times as frequent as overall, smoothed over %g km", k.Km)
	return f, nil
}

// shareWidening is how much wider the kernel of a ratio is than that of a density, since both its parts are noisy.
const shareWidening = 2

// Variants maps one word's share of it and another, which is the usual dialect map.
func (c *Corpus) Variants(one, other *Word, o Options) (*maps.Figure, error) {
	// Counts under the kernel. One use alone is not drawn, and five that
	// all agree are the fewest that a sign test takes for a majority (p = 0.03).
	const least, firm, focus = 1.25, 5, 0.96
	f, err := o.Start(one.String()+" against "+other.String(), maps.Share)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(one.Forms, func(form string) bool { return slices.Contains(other.Forms, form) }); i >= 0 {
		return nil, fmt.Errorf("the model reads %q on both sides: give two different words", one.Forms[i])
	}
	ones, others := c.masses(one.Counts), c.masses(other.Counts)
	f.View = c.view(&o, focus, ones, others)
	f.Caption = c.caption(fmt.Sprintf("%s of %s and %s of %s", humanize.Commaf(ones.Total()), one, humanize.Commaf(others.Total()), other))
	k := c.kernel(&o, f.View, min(ones.Total(), others.Total()), shareWidening)
	f.Cells = k.Balance(ones.Near(f.View, k), others.Near(f.View, k), least, firm)
	f.Smoothed, f.Interpolated, f.Percent = true, true, true
	f.Legend = fmt.Sprintf("Share of %s in the two, smoothed over %g km", one, k.Km)
	f.Poles, f.ThinLabel = [2]string{other.String(), one.String()}, fmt.Sprintf("under %d %s nearby", firm, c.Unit)
	return f, nil
}

func (c *Corpus) usage(w *Word, scale maps.Scale, o *Options) (*maps.Figure, error) {
	const focus = 0.9
	f, err := o.Start("Where "+w.String()+" is used", scale)
	uses := c.masses(w.Counts)
	f.View, f.Caption = c.view(o, focus, uses), c.caption(humanize.Commaf(uses.Total()))
	return f, err
}

func (c *Corpus) caption(counts string) string {
	caption := capitalized(c.Unit) + " in the training posts: " + counts
	if c.Gazetteer {
		caption += " (a town's name also counts at that town)"
	}
	return caption
}

// view holds the bulk of each word, however rare one is beside the other.
func (c *Corpus) view(o *Options, focus float64, words ...maps.Masses) places.Box {
	const leastMarginKm = 20
	var boxes []places.Box
	for _, uses := range words {
		boxes = append(boxes, uses.Fit(focus))
	}
	return cmp.Or(o.View, maps.Surround(nil, max(leastMarginKm, 3*sideKm(c.Grid), 3*o.SmoothKm), boxes...))
}

// kernel narrows with the sixth root of the sample, as the best bandwidth in two dimensions does.
func (c *Corpus) kernel(o *Options, view places.Box, sample, widening float64) maps.Kernel {
	const partOfView = 1.0 / 25 // for a sample of one
	leastKm := 0.0
	if c.Coarse {
		leastKm = sideKm(c.Grid) / 2
	}
	return o.kernel(view, widening*partOfView*math.Pow(sample, -1.0/6), leastKm)
}

func capitalized(ascii string) string { return strings.ToUpper(ascii[:1]) + ascii[1:] }
