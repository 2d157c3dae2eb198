package main

import (
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"geokde/engine"
	"geokde/engine/corpus"
	"geokde/engine/places"
)

// postFlags say what is known of a text that is given on the command line.
type postFlags struct {
	location, lang string
	features       []string
}

func (f *postFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.location, "location", "", "the `TEXT` of the location in the author's profile")
	flags.StringVar(&f.lang, "lang", "", "the text's language `CODE`")
	flags.StringArrayVar(&f.features, "feature", nil, "a further feature that the model was trained with, as `NAME=VALUE`")
}

// read makes the post, and takes its text from standard input if that is "-".
func (f *postFlags) read(a *app, m *engine.Model, text string) (engine.Post, error) {
	post := engine.Post{Text: text, Location: f.location, Lang: f.lang, Features: map[string]string{}}
	info, err := m.Info()
	if err != nil {
		return post, err
	}
	if f.location+f.lang != "" && !info.Profile {
		a.log.warn("the model was trained without profiles, so --location and --lang change nothing")
	}
	for _, feature := range f.features {
		name, value, ok := strings.Cut(feature, "=")
		if !ok || !slices.Contains(info.Features, name) {
			return post, usageError("--feature %q: give NAME=VALUE, where NAME is one of the model's features %q", feature, info.Features)
		}
		post.Features[name] = value
	}
	if text == corpus.Stdin {
		const mostBytes = 1 << 20 // more than the library takes, so that it says so
		decoded := transform.NewReader(a.stdin, unicode.BOMOverride(transform.Nop))
		read, err := io.ReadAll(io.LimitReader(decoded, mostBytes))
		if post.Text = strings.TrimSpace(string(read)); err != nil {
			return post, err
		}
	}
	if strings.TrimSpace(post.Text+post.Location) == "" && len(f.features) == 0 {
		return post, usageError("the text is empty: give one")
	}
	return post, nil
}

func parseRegion(flag, value string) (*places.Region, error) {
	region, err := places.ParseRegion(value)
	return region, blameFlag(flag, err)
}

// blameFlag makes a usage error of err, unless it is nil or about a file that cannot be read.
func blameFlag(flag string, err error) error {
	if err == nil || errors.As(err, new(*fs.PathError)) {
		return err
	}
	return usageError("%s: %w", flag, err)
}
