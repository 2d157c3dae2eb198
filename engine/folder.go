package engine

import (
	"context"
	"fmt"
	"io"

	"geokde/engine/corpus"
	"geokde/engine/internal/folder"
	"geokde/engine/internal/option"
)

// FolderSummary tells of a run with one output per input. Its counts take in the outputs that were finished earlier.
type FolderSummary = folder.Summary

// LocateToFolder writes one output per input file into a folder, each atomically. It skips those that
// are finished, unless the input, the model, the options or the program changed. Shards may share the folder.
// With Options.Fit, the first run leaves its fit there for all that follow.
// With in.Rejects, inputs that had unreadable records are done again, so that the rejects are complete.
func (m *Model) LocateToFolder(ctx context.Context, in Input, path string, o WriteOptions) (FolderSummary, error) {
	switch {
	case in.ByUser:
		return FolderSummary{}, option.Errorf("{ByUser} needs all of an author's posts in one run, and an output folder splits them: write to a file")
	case corpus.ReadsStdin(in.Paths):
		return FolderSummary{}, option.Errorf("an output folder gets one file per input file, and standard input is none: name the inputs, or write to a file")
	}
	layout, files, err := m.prepare(&in, "", o)
	if err != nil {
		return FolderSummary{}, err
	}
	locator, fit, err := m.fitKeptIn(ctx, path, in, files)
	if err != nil {
		return FolderSummary{}, err
	}
	job := folder.Job{
		Path: path, Extension: layout.Extension(), Fingerprint: m.fingerprint(o) + string(fit), Named: in.Paths, Files: files, Reading: in.Options,
		Write: func(ctx context.Context, file string, reading corpus.Options, w io.Writer) (Summary, error) {
			one := in
			one.Paths, one.Options, one.Fitted = []string{file}, reading, nil
			return write(ctx, locator, one, layout, w)
		},
	}
	if !o.Shard.whole() {
		job.Share = func(files []string) []string { return o.Shard.of(files, in.Warn) }
	}
	return job.Run(ctx)
}

// fingerprint stands for the model and for every option that decides an output's bytes or summary.
// It clears what does not count, so that a new option counts unless it is added here.
func (m *Model) fingerprint(o WriteOptions) string {
	options, region := m.options, ""
	if options.Within != nil {
		region = options.Within.Fingerprint()
	}
	options.Kernels, options.CacheMB, options.Within, options.NameAbove, o.Shard = "", 0, nil, nil, Shard{}
	return fmt.Sprintf("%x %s %g %#v %#v", m.file.Fingerprint(), region, m.locator.NameAbove, options, o)
}
