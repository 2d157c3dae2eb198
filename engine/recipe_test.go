package engine_test

import (
	"slices"
	"testing"

	"geokde/engine"
	"geokde/engine/geo"
	"geokde/engine/internal/synthetic"
)

func TestLinksThatTrainingDroppedAreDroppedInLocating(t *testing.T) {
	o := engine.TrainOptions{Paper: &engine.PaperParameters{Alpha: 1, Beta: 0.01, Threshold: 1}, Shareable: true}
	_, path := trainOn(t, slices.Concat(crowdAt(leeds, 6, "day"), crowdAt(lyon, 6, "co t https")), o)
	m := openedModel(t, path, engine.Options{})
	plain, linked := estimateOf(t, m, engine.Post{Text: "day"}), estimateOf(t, m, engine.Post{Text: "day https://t.co/abc"})
	if d := firstDifference([]engine.Estimate{linked}, []engine.Estimate{plain}); d != "" || plain.Country != "GB" {
		t.Errorf("%+v: %s", plain, d)
	}
}

func TestAStopwordDoesNotReturnAsAStemALetterOrAName(t *testing.T) {
	london := geo.Point{Lat: 51.5, Lon: -0.1}
	posts := slices.Concat(crowdAt(london, 8, "london londoner #londonlife žižkov žert"), crowdAt(lyon, 8, "salut"))
	for i := range posts[:8] {
		posts[i].Location = "London"
	}
	for _, o := range []engine.TrainOptions{{}, smallPaper.options} {
		o.Stopwords = []string{"London", "žižkov"}
		_, path := trainOn(t, posts, o)
		m := openedModel(t, path, engine.Options{})
		for text, placed := range map[string]bool{"london": false, "LONDON!": false, "žižkov": false, "londoner": true, "londonish": o.Paper == nil} {
			if e := estimateOf(t, m, engine.Post{Text: text}); e.Placed != placed {
				t.Errorf("paper %v, %q: got %+v", o.Paper != nil, text, e)
			}
		}
	}
}

func TestTheMarkOfARetweetIsNoEvidence(t *testing.T) {
	posts := slices.Concat(crowdAt(leeds, 8, "rt usual"), crowdAt(lyon, 8, "salut"))
	_, path := trainOn(t, append(posts, synthetic.Post{User: "x", Point: leeds, Text: "RT @news: usual"}), engine.TrainOptions{})
	if e := estimateOf(t, openedModel(t, path, engine.Options{}), engine.Post{Text: "RT @stranger: qqq"}); e.Placed {
		t.Errorf("got %+v", e)
	}
}
