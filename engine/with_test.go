package engine_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"geokde/engine"
	"geokde/engine/internal/synthetic"
)

func TestWithAnswersAsOpeningAgainWould(t *testing.T) {
	in := postsInput(t, unseenPosts(60, 1))
	for f, variants := range map[*fixture][]engine.Options{
		smallPaper:    {{Classifier: engine.KullbackLeibler}, {Point: engine.Midpoint, Within: regionOf(t, "US")}},
		smallAdaptive: {{Top: 3, TextOnly: true}, {MinConfidence: 0.5, NameAbove: new(0.0)}, {Within: regionOf(t, "JP,BR")}},
	} {
		first := openedModel(t, f.path(t), engine.Options{Kernels: engine.OnDemand, CacheMB: 1})
		before := estimatesOf(t, first, in)
		for _, o := range variants {
			other, err := first.With(o)
			mustSucceed(t, err)
			got := estimatesOf(t, other, in)
			if d := firstDifference(got, estimatesOf(t, openedModel(t, f.path(t), o), in)); d != "" || firstDifference(got, before) == "" {
				t.Errorf("%s, %+v: the options changed nothing, or %s", f.name, o, d)
			}
		}
		if d := firstDifference(estimatesOf(t, first, in), before); d != "" {
			t.Errorf("%s: the first model's answers changed: %s", f.name, d)
		}
	}
}

func TestWithSharesOneOpenModel(t *testing.T) {
	first := openedModel(t, smallPaper.path(t), engine.Options{})
	for field, o := range map[string]engine.Options{"CacheMB": {CacheMB: 7}, "Kernels": {Kernels: engine.OnDemand}, "Beta": {Beta: 1}, "Top": {Top: -1}} {
		_, err := first.With(o)
		checkBlames(t, err, field, o)
	}
	other, err := first.With(engine.Options{Point: engine.Midpoint})
	mustSucceed(t, errors.Join(err, other.Close(), other.Close()))
	_, locating := first.Locate(engine.Post{Text: "word"})
	if _, err := first.With(engine.Options{}); !errors.Is(err, engine.ErrClosed) || !errors.Is(locating, engine.ErrClosed) {
		t.Errorf("after closing the other: %v and %v", err, locating)
	}
}

func TestLocateAllGivesWhatLocateAndAFileDo(t *testing.T) {
	rows := append(unseenPosts(400, 3), synthetic.Post{Text: "unknown"}, synthetic.Post{Text: synthetic.CommonWord(0), Location: "NA", Lang: "NULL"})
	var posts []engine.Post
	for _, row := range rows {
		posts = append(posts, postOf(row))
	}
	for f, o := range map[*fixture]engine.Options{smallPaper: {}, smallAdaptive: {Top: 2}} {
		m := openedModel(t, f.path(t), o)
		got, err := m.LocateAll(t.Context(), posts)
		mustSucceed(t, err)
		var singly []engine.Estimate
		for _, post := range posts {
			singly = append(singly, estimateOf(t, m, post))
		}
		if d := firstDifference(got, singly) + firstDifference(got, estimatesOf(t, m, postsInput(t, rows))); d != "" {
			t.Errorf("%s: %s", f.name, d)
		}
		if none, err := m.LocateAll(t.Context(), nil); err != nil || len(none) != 0 {
			t.Errorf("no posts: %v, %v", none, err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := m.LocateAll(ctx, posts); !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled: %v", err)
		}
	}
}

func TestUseGeotagsAnswersWithAPostsOwn(t *testing.T) {
	text := synthetic.LocalWord(0, 0)
	in := engine.Input{Paths: []string{scratchFile(t, []byte(`{"text":"`+text+`","lat":53.8,"lon":-1.55}`+"\n"+`{"text":"`+text+`"}`+"\n"))}}
	forBothMethods(t, func(t *testing.T, f *fixture) {
		got, plain := estimatesOf(t, openedModel(t, f.path(t), engine.Options{UseGeotags: true}), in), estimatesOf(t, openedModel(t, f.path(t), engine.Options{}), in)
		if e := got[0]; !e.FromGeotag || e.Point != leeds || e.Place != "Leeds" || e.Confidence != 1 || slices.ContainsFunc(plain, func(e engine.Estimate) bool { return e.FromGeotag }) {
			t.Errorf("got %+v", e)
		}
		if d := firstDifference(got[1:], plain[1:]); d != "" {
			t.Errorf("without a geotag: %s", d)
		}
	})
}
