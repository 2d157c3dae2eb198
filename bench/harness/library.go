package main

import (
	"context"
	"errors"
	"os"
	"slices"

	"geokde/engine"
)

// locateAll is the subcommand that reads TSV files into memory, and gives the starter their posts in one call.
func locateAll(ctx context.Context, paths []string) error {
	var posts []engine.Post
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		rows, err := parseCorpus(string(text))
		if err != nil {
			return err
		}
		posts = slices.Grow(posts, len(rows))
		for _, row := range rows {
			posts = append(posts, engine.Post{Text: row.Text, Location: row.Location, Lang: row.Lang})
		}
	}
	model, err := engine.Starter(engine.Options{})
	if err != nil {
		return err
	}
	_, err = model.LocateAll(ctx, posts)
	return errors.Join(err, model.Close())
}
