// Starter rebuilds the model that geokde embeds, from a folder with
// stream-train.tsv.gz, world-train.tsv.gz and extra-train.tsv.gz. Run it at the root of the module:
//
//	go run ./cmd/starter CORPORA engine/internal/starter/starter.geokde
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"geokde/engine"
	"geokde/format"
	"geokde/format/atomicfile"
)

const (
	credit = "Counts from tweets gathered by Yachay AI, fsteuber/tweet_geolocalization, melsantos/GeoTwitter-Search and the others " +
		"named in CREDITS.md; place names from GeoNames (CC BY 4.0); languages from Unicode CLDR and open word lists."
	// mostBytes is filled up with the rows of the commonest words, which cost the most to make.
	mostBytes = 21_500_000
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: go run ./cmd/starter CORPORA MODEL")
		os.Exit(2)
	}
	if err := rebuild(context.Background(), os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "starter:", err)
		os.Exit(1)
	}
}

func rebuild(ctx context.Context, corpora, path string) (err error) {
	scratch, err := os.MkdirTemp("", "starter")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	target, background, whole := filepath.Join(scratch, "target"), filepath.Join(scratch, "background"), filepath.Join(scratch, "model")
	if err := mix(ctx, corpora, target, background); err != nil {
		return err
	}
	// A low power answers with cities that people would name.
	_, err = engine.Train(ctx, engine.Input{Paths: []string{target}}, whole, engine.TrainOptions{
		Background: []string{background}, LossPower: 0.2, Gazetteer: true, Shareable: true, Grid: 0.25, Threshold: 7, Kernels: engine.Precomputed, Note: credit,
	})
	if err != nil {
		return err
	}
	model, err := format.Open(whole)
	if err != nil {
		return err
	}
	return errors.Join(atomicfile.Write(path, func(out *os.File) error { return writeFirstRows(model, out) }), model.Close())
}

func writeFirstRows(model *format.Model, out *os.File) error {
	const offsetBytes = 8
	return model.Use(func() error {
		room := mostBytes - model.Bytes() + int64(len(model.StoredRows())+offsetBytes*model.RowCount())
		_, _, err := model.Write(out, func(add func([]byte) error) error {
			for row := range uint32(model.RowCount()) {
				start, end, err := model.CheckRow(row)
				if room -= int64(end-start) + offsetBytes; err != nil || room < 0 {
					return err
				}
				if err := add(model.StoredRows()[start:end]); err != nil {
					return err
				}
			}
			return nil
		})
		return err
	})
}
