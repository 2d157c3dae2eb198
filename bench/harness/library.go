package main

import (
	"bufio"
	"context"
	"errors"
	"os"

	"geokde/engine"
)

// locatePosts is the subcommand MODEL FILE, which calls the library once for each line.
func locatePosts(_ context.Context, args []string) error {
	return withModel(args, func(model *engine.Model, path string) error {
		return withFile(path, func(file *os.File) error {
			lines := bufio.NewScanner(file)
			for lines.Scan() {
				if _, err := model.Locate(engine.Post{Text: lines.Text()}); err != nil {
					return err
				}
			}
			return lines.Err()
		})
	})
}

// locateEach is the subcommand MODEL FILE, which calls the library once for the file.
func locateEach(ctx context.Context, args []string) error {
	return withModel(args, func(model *engine.Model, path string) error {
		_, err := model.LocateEach(ctx, engine.Input{Paths: []string{path}}, func(*engine.Document, *engine.Estimate) error { return nil })
		return err
	})
}

func withModel(args []string, use func(model *engine.Model, input string) error) error {
	if len(args) != 2 {
		return errors.New("give a model and an input")
	}
	model, err := engine.Open(args[0], engine.Options{})
	if err != nil {
		return err
	}
	return errors.Join(use(model, args[1]), model.Close())
}
