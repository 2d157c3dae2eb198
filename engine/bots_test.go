package engine_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"geokde/engine"
	"geokde/engine/geo"
	"geokde/engine/internal/synthetic"
)

func TestABotOwnsNeitherWordNorCell(t *testing.T) {
	skipIfShort(t)
	people, dev := synthetic.Globe().Posts(1, 200, 2), postsInput(t, unseenPosts(1000, 1))
	const town = 1
	line, lair, random := localWords(town)+" "+synthetic.CommonWord(0), geo.Point{Lat: -45, Lon: 70}, rand.New(rand.NewPCG(1, 1))
	roaming := func() geo.Point {
		return geo.Point{Lat: lair.Lat + float64(random.IntN(2000))/100, Lon: lair.Lon + float64(random.IntN(2000))/100}
	}
	clean := reportOf(t, openedModel(t, trainedPath(t, postsInput(t, people), engine.TrainOptions{}), engine.Options{}), dev)
	for name, post := range map[string]func(i int) synthetic.Post{
		"with an author":         func(int) synthetic.Post { return synthetic.Post{User: "bot", Point: lair, Text: line} },
		"without, counting":      func(i int) synthetic.Post { return synthetic.Post{Point: lair, Text: fmt.Sprint(line, " ", i%500)} },
		"from many cells":        func(int) synthetic.Post { return synthetic.Post{User: "bot", Point: roaming(), Text: line} },
		"without, in many cells": func(int) synthetic.Post { return synthetic.Post{Point: roaming(), Text: line} },
	} {
		t.Run(name, func(t *testing.T) {
			posts := slices.Clone(people)
			for i := range 100_000 {
				posts = append(posts, post(i))
			}
			m := openedModel(t, trainedPath(t, postsInput(t, posts), engine.TrainOptions{}), engine.Options{})
			if e := estimateOf(t, m, engine.Post{Text: synthetic.LocalWord(town, 0)}); geo.Km(e.Point, synthetic.Globe().Towns[town]) > 161 {
				t.Errorf("a town's word points to %+v", e)
			}
			for _, text := range []string{"", synthetic.CommonWord(0), synthetic.CommonWord(1)} {
				if e := estimateOf(t, m, engine.Post{Text: text}); geo.Km(e.Point, lair) < 4000 {
					t.Errorf("%q points to the bot: %+v", text, e)
				}
			}
			if r := reportOf(t, m, dev); r.MeanKm > 1.1*clean.MeanKm || r.Kept[1].MedianKm > 1.25*clean.Kept[1].MedianKm {
				t.Errorf("mean error %.0f km and median of the surest quarter %.0f; without the bot %.0f and %.0f",
					r.MeanKm, r.Kept[1].MedianKm, clean.MeanKm, clean.Kept[1].MedianKm)
			}
		})
	}
}
