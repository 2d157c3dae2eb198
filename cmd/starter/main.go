// Starter rebuilds the model that geokde embeds, from a folder with
// stream-train.tsv.gz and world-train.tsv.gz. Run it at the root of the module:
//
//	go run ./cmd/starter CORPORA
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/zstd"

	"geokde/engine"
	"geokde/format/atomicfile"
)

const (
	embedded = "engine/internal/starter/starter.geokde.zst"
	credit   = "Counts from tweets gathered by Yachay AI, fsteuber/tweet_geolocalization and melsantos/GeoTwitter-Search; place names from GeoNames (CC BY 4.0)."
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: go run ./cmd/starter CORPORA")
		os.Exit(2)
	}
	if err := rebuild(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "starter:", err)
		os.Exit(1)
	}
}

func rebuild(corpora string) (err error) {
	scratch, err := os.MkdirTemp("", "starter")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()

	// The stream has Twitter's own spread of authors, so it calibrates. Part of world tempers
	// its lean towards a few countries, and a low power answers with cities that people would name.
	path, stream := filepath.Join(scratch, "model"), engine.Input{Paths: []string{filepath.Join(corpora, "stream-train.tsv.gz")}}
	_, err = engine.Train(context.Background(), stream, path, engine.TrainOptions{
		Background:      []string{filepath.Join(corpora, "world-train.tsv.gz")},
		BackgroundShare: 0.6, LossPower: 0.2,
		Gazetteer: true, Shareable: true, Grid: 1, Kernels: engine.OnDemand, Note: credit,
	})
	if err != nil {
		return err
	}
	model, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBestCompression))
	if err != nil {
		return err
	}
	return atomicfile.Write(embedded, func(f *os.File) error {
		_, err := f.Write(encoder.EncodeAll(model, nil))
		return err
	})
}
