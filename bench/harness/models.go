package main

import (
	"path/filepath"
	"slices"
	"strings"
)

// model is how to train one, or to adapt the starter if its corpus is a topical dump. The zero value is the starter.
type model struct{ corpus, flags string }

var (
	starter         = model{}
	worldAdaptive   = model{"world", ""}
	streamAdaptive  = model{"stream", ""}
	geotextAdaptive = model{"geotext", ""}
	worldPaper      = paperModel("world", "1", "1", "5")
	worldPaperAll   = paperModel("world", "1", "1", "1") // with every word
	geotextPaper    = paperModel("geotext", "1", "3", "5")
)

func paperModel(corpus, grid, sigma, threshold string) model {
	return model{corpus, "--method paper --grid " + grid + " --sigma " + sigma + " --threshold " + threshold}
}

func (m model) with(flags string) model { return model{m.corpus, m.flags + " " + flags} }

func (m model) file() string {
	return strings.Join(strings.Fields(m.corpus+" "+strings.ReplaceAll(m.flags, "--", "")), "-") + ".geokde"
}

func (l *lab) command(args ...string) job { return job{args: slices.Concat([]string{l.geokde}, args)} }

// training reads a plain file, as the peers do, and leaves the model where trained finds it.
func (l *lab) training(m model) job {
	path := filepath.Join(l.work, l.models, m.file())
	if slices.Contains(topics, m.corpus) {
		return l.command("adapt", l.dump(m.corpus), "-o", path)
	}
	return l.command(append([]string{"train", l.exported(m.corpus+"-train", "tsv"), "-o", path}, strings.Fields(m.flags)...)...)
}

func (l *lab) trained(m model) string {
	return l.kept(filepath.Join(l.models, m.file()), func(string) { l.run(l.training(m).on(allCores)) })
}

// using is a command that takes a model.
func (l *lab) using(m model, args ...string) job {
	if m != starter {
		args = slices.Concat(args, []string{"-m", l.trained(m)})
	}
	return l.command(args...)
}

func (l *lab) locate(m model, args ...string) job {
	return l.using(m, append([]string{"locate"}, args...)...)
}
