package engine

import (
	"cmp"
	"context"
	"errors"

	"geokde/engine/geo"
	"geokde/engine/internal/explain"
	"geokde/engine/internal/option"
	"geokde/engine/output"
	"geokde/engine/places"
)

// The parts of an explanation, and of a place's typical words.
type (
	Explanation    = explain.Explanation
	ExplainedPlace = explain.Place
	ExplainedLevel = explain.Level
	ExplainedWord  = explain.Word
	Typical        = explain.Typical
	TypicalWord    = explain.TypicalWord
)

// Explain locates a post as Locate does, whatever the least confidence, and tells how far each word
// pushed towards the estimate. It lists up to runnersUp other places. It takes milliseconds, so is not for whole dumps.
func (m *Model) Explain(post Post, runnersUp int) (Explanation, error) {
	e, _, err := m.explain(post, runnersUp)
	if err != nil {
		return e, err
	}
	located, err := m.Locate(post)
	e.Levels = explain.LevelsOf(&located, e.Estimate)
	return e, err
}

func (m *Model) explain(post Post, runnersUp int) (e Explanation, posterior []float64, err error) {
	const mostBytes = 64 << 10
	switch {
	case runnersUp < 0 || runnersUp >= output.MaxTop:
		return e, nil, option.Errorf("{RunnersUp} %d is out of range: give 0 to %d", runnersUp, output.MaxTop-1)
	case len(post.Text)+len(post.Location) > mostBytes:
		return e, nil, errors.New("the text is longer than 64 KB, too long to go through word by word: give a part of it, or use geokde locate")
	}
	options := m.locator.Options
	options.Top = 1 + runnersUp
	locator, err := m.locator.NewLocator(options)
	if err != nil {
		return e, nil, err
	}
	w := worker{Worker: locator.NewWorker()}
	if err := w.hold([]Post{post}); err != nil {
		return e, nil, err
	}
	err = m.file.Use(func() (err error) {
		e, posterior, err = explain.Text(w.Worker, &w.docs[0], runnersUp)
		return err
	})
	return e, posterior, err
}

// TypicalOptions say which area's words to list.
type TypicalOptions struct {
	Within   *places.Region // the area; if nil, a circle
	Centre   geo.Point
	RadiusKm float64        // by default a town's size, or what the model needs to have enough words from there
	Against  *places.Region // compare with the rest of this region, and not with everywhere else

	Words    int  // how many to list; 30 by default
	Handles  bool // list @handles too
	Profiles bool // list profile locations, languages and further features too

	NoPlaceNames bool // leave out the names of the area's towns, regions and countries
	NoSymbols    bool // leave out emoji, signs and numbers
}

// NearKm is the distance that the model's probabilities speak of.
func (m *Model) NearKm() float64 { return m.locator.NearKm }

// TypicalWords ranks the words that the training posts of an area use more than others do.
func (m *Model) TypicalWords(ctx context.Context, o TypicalOptions) (t Typical, err error) {
	const defaultWords, mostWords, mostKm = 30, 1 << 30, 20000
	switch {
	case o.Words < 0:
		return t, option.Errorf("{Words} %d is out of range: give 1 or more", o.Words)
	case !(o.RadiusKm >= 0 && o.RadiusKm <= mostKm):
		return t, option.Errorf("{RadiusKm} %g is out of range: give more than 0, up to %d", o.RadiusKm, mostKm)
	case !o.Centre.Valid():
		return t, option.Errorf("the point %g,%g is not on the globe", o.Centre.Lat, o.Centre.Lon)
	}
	c := explain.Contrast{
		Here:      func(p geo.Point) bool { return geo.Km(p, o.Centre) <= o.RadiusKm },
		Elsewhere: geo.Point.Valid,
		Most:      min(cmp.Or(o.Words, defaultWords), mostWords-1), Handles: o.Handles, Profiles: o.Profiles,
		NoPlaceNames: o.NoPlaceNames, NoSymbols: o.NoSymbols,
	}
	if o.Within != nil {
		c.Here, o.RadiusKm = o.Within.Contains, 0
	}
	if o.Against != nil {
		c.Elsewhere = o.Against.Contains
	}
	err = m.file.Use(func() (err error) {
		if o.Within == nil && o.RadiusKm == 0 {
			if o.RadiusKm, err = explain.RadiusKm(ctx, m.locator.Model, o.Centre, m.NearKm()); err != nil {
				return err
			}
		}
		t, err = explain.TypicalWords(ctx, m.locator.Model, c)
		t.RadiusKm = o.RadiusKm
		return err
	})
	return t, err
}
