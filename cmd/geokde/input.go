package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"geokde/engine"
	"geokde/engine/corpus"
)

// addInputFlags adds the flags that say how to read.
func addInputFlags(cmd *cobra.Command, in *engine.Input) {
	choiceFlag(cmd, &in.Format, "format", "read as json, csv, tsv, parquet, text or geoloc (default auto: by content)",
		corpus.FormatAuto, corpus.FormatJSON, corpus.FormatCSV, corpus.FormatTSV, corpus.FormatParquet, corpus.FormatText, corpus.FormatGeoloc)
	choiceFlag(cmd, &in.Encoding, "encoding", "of files without a byte-order mark, such as windows-1252 (default utf-8)",
		"utf-8", "utf-16le", "utf-16be", "windows-1252", "shift_jis", "gb18030")
	choiceFlag(cmd, &in.DateOrder, "date-order", "of dates such as 01/02/2024: dmy or mdy (default: as the first rows show)", "dmy", "mdy")
	flags := cmd.Flags()
	flags.StringVar(&in.Fields.Text, "text-field", "", "the column or dotted JSON path `NAME` of the text; several, with commas, are joined")
	flags.StringVar(&in.Fields.ID, "id-field", "", "the `NAME` of the document's id")
	flags.StringVar(&in.Fields.User, "user-field", "", "the `NAME` of the author")
	flags.StringVar(&in.Fields.Lat, "lat-field", "", "the `NAME` of the geotag's latitude")
	flags.StringVar(&in.Fields.Lon, "lon-field", "", "the `NAME` of the geotag's longitude")
	flags.StringVar(&in.Fields.Location, "location-field", "", "the `NAME` of the profile's location")
	flags.StringVar(&in.Fields.Lang, "lang-field", "", "the `NAME` of the language code")
	flags.StringVar(&in.Fields.Time, "time-field", "", "the `NAME` of the post's time")
	flags.BoolVar(&in.SkipRetweets, "skip-retweets", false, "count retweets and leave them out")
}

// setInput completes in with the command's arguments.
func (a *app) setInput(in *engine.Input, args []string) error {
	in.Paths, in.Workers, in.Stdin, in.Warn = args, a.workers, a.stdin, a.log.warn
	in.Fitted = func(fit *engine.Fit) { a.fit = fit }
	if i := slices.IndexFunc(args, isSentence); i >= 0 {
		return fmt.Errorf("input %q: %w; arguments name files, so give a text on standard input: echo 'TEXT' | geokde locate", args[i], fs.ErrNotExist)
	}
	if err := corpus.RefuseModels(args); err != nil {
		return err
	}
	if corpus.ReadsStdin(in.Paths) && isTerminal(a.stdin) {
		a.log.say("Waiting for text, one document a line. End with Ctrl-D (Windows: Ctrl-Z), or name a file instead.")
	}
	return nil
}

// isSentence reports whether an argument is no file, and looks more like a text than like a mistyped name.
func isSentence(arg string) bool {
	_, err := os.Stat(arg)
	extension := filepath.Ext(arg)
	return (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENAMETOOLONG)) &&
		strings.Contains(arg, " ") && (len(extension) < 2 || strings.Contains(extension, " "))
}

func addRejectsFlag(cmd *cobra.Command, path *string) {
	pathFlag(cmd, path, "rejects", "", "keep the unreadable records in `FILE`")
}

// read completes in with the arguments, and runs work on it while the progress is shown and the rejects are kept.
func (a *app) read(in engine.Input, args []string, rejects, then string, work func(engine.Input) error) error {
	if err := a.setInput(&in, args); err != nil {
		return err
	}
	stop := a.track(&in, then)
	defer stop()
	if rejects == "" {
		return work(in)
	}
	return engine.KeepRejects(in, rejects, work)
}
