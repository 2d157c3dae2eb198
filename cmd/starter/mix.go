package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/cespare/xxhash/v2"

	"geokde/engine/corpus"
	"geokde/engine/geo"
	"geokde/engine/places"
)

// The stream has Twitter's own spread of authors, so all of it gives the prior and is held out. A part of world
// tempers its lean towards a few countries, and some of extra's authors have posts enough to stand for long texts.
const (
	worldPerMille = 60
	extraPerMille = 200
	extraPosts    = 4 // that such an author has, at least
)

type record struct {
	User     string `json:"user,omitempty"`
	Text     string `json:"text"`
	Location string `json:"location,omitempty"`
	Lang     string `json:"lang,omitempty"`
	geo.Point
}

// mix writes the posts that give the prior and are held out, and the others.
func mix(ctx context.Context, corpora, targetPath, backgroundPath string) error {
	var target, background bytes.Buffer
	for _, name := range []string{"stream", "world", "extra"} {
		records, err := read(ctx, filepath.Join(corpora, name+"-train.tsv.gz"))
		if err != nil {
			return err
		}
		if name == "world" {
			unsnap(records)
		}
		posts := map[string]int{}
		for _, r := range records {
			posts[r.User]++
		}
		for _, r := range records {
			to := &background
			if name == "stream" || name == "world" && xxhash.Sum64String(r.Text)%1000 < worldPerMille ||
				name == "extra" && r.User != "" && posts[r.User] >= extraPosts && xxhash.Sum64String(r.User)%1000 < extraPerMille {
				to = &target
			}
			if name == "extra" && to == &target { // these roam, and would teach that profiles are often wrong
				r.Location, r.Lang = "", ""
			}
			if err := json.NewEncoder(to).Encode(r); err != nil {
				return err
			}
		}
	}
	return errors.Join(os.WriteFile(targetPath, target.Bytes(), 0o600), os.WriteFile(backgroundPath, background.Bytes(), 0o600))
}

func read(ctx context.Context, path string) (records []record, err error) {
	_, err = corpus.Read(ctx, []string{path}, corpus.Options{Geotags: true}, func() func(context.Context, []corpus.Document, *[]corpus.Document) error {
		return func(_ context.Context, docs []corpus.Document, batch *[]corpus.Document) error {
			*batch = docs
			return nil
		}
	}, func(docs *[]corpus.Document) error {
		for _, d := range *docs {
			if d.Geotagged {
				records = append(records, record{string(d.User), string(d.Text), string(d.Location), string(d.Lang), d.Geotag})
			}
		}
		return nil
	})
	return records, err
}

// unsnap moves points from their lattice of about 60 km to the largest town that they may have been at.
// Else a city's posts would count for the village nearest to its lattice point. The centre of a country stays.
func unsnap(records []record) {
	const reachKm, leastPeople = 40, 20_000
	large, moved := places.Largest(leastPeople), map[geo.Point]geo.Point{}
	for i := range records {
		p := records[i].Point
		if _, known := moved[p]; !known {
			moved[p] = p
			area, isCentre := places.BoxCentre(p, reachKm)
			for _, town := range large {
				if at := town.Point(); isCentre && area.Region == places.NoRegion {
					break
				} else if at.Lat-p.Lat < 0.4 && p.Lat-at.Lat < 0.4 && geo.Km(p, at) <= reachKm {
					moved[p] = at
					break
				}
			}
		}
		records[i].Point = moved[p]
	}
}
