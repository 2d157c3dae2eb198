package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/cespare/xxhash/v2"

	"geokde/bench/workload"
	"geokde/format/atomicfile"
)

type config struct {
	data, work                       string
	geokde, geoloc, fasttext, duckdb string
	carmen                           string // a file of its answers
	scale                            float64
	runs                             int
	only                             string
}

// lab makes files and runs jobs. Its first error sticks, and makes the rest do nothing, until the row reports it.
type lab struct {
	config
	ctx      context.Context
	out      io.Writer
	self     string // this program
	models   string // the folder, within work, of what this build of geokde has made
	loaded   map[string][]workload.Post
	heading  string          // of a table that has no row yet
	printed  strings.Builder // the table so far
	columns  int
	err      error
	failures int
}

func newLab(ctx context.Context, c config) (*lab, error) {
	l := &lab{config: c, ctx: ctx, out: os.Stdout, loaded: map[string][]workload.Post{}}
	for _, program := range []string{c.geokde, c.geoloc, c.fasttext, c.duckdb} {
		if program != "" {
			_, err := exec.LookPath(program)
			l.check(err)
		}
	}
	if c.carmen != "" {
		l.size(c.carmen)
	}
	// What was made from one set of corpora must not pass for another's.
	corpora := fmt.Sprint("synthetic-", c.scale)
	if c.data != "" {
		_, statErr := os.Stat(filepath.Join(c.data, "corpora"))
		data, err := filepath.Abs(c.data)
		l.check(cmp.Or(statErr, err))
		corpora = fmt.Sprintf("data-%x", xxhash.Sum64String(data))
	}
	var err error
	l.self, err = os.Executable()
	l.work = filepath.Join(c.work, corpora)
	if !l.check(err) || !l.check(os.MkdirAll(l.work, 0o777)) {
		return nil, l.err
	}
	if l.geokde == "" {
		l.geokde = filepath.Join(l.work, "geokde"+filepath.Ext(l.self))
		l.run(job{args: []string{"go", "build", "-o", l.geokde, "geokde/cmd/geokde"}, env: []string{"CGO_ENABLED=0"}, cores: allCores})
	}
	l.check(l.renewModels())
	return l, l.err
}

// renewModels drops the models of other builds.
func (l *lab) renewModels() error {
	path, err := exec.LookPath(l.geokde)
	if err != nil {
		return err
	}
	program, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	all := filepath.Join(l.work, "models")
	l.models = filepath.Join("models", fmt.Sprintf("%x", xxhash.Sum64(program)))
	if exists(filepath.Join(l.work, l.models)) {
		return nil
	}
	return errors.Join(os.RemoveAll(all), os.MkdirAll(filepath.Join(l.work, l.models), 0o777))
}

// check keeps the first error, and reports whether all is well.
func (l *lab) check(err error) bool {
	l.err = cmp.Or(l.err, err, context.Cause(l.ctx))
	return l.err == nil
}

func (l *lab) scaled(n int) int { return max(1, int(float64(n)*l.scale)) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (l *lab) size(path string) int64 {
	info, err := os.Stat(path)
	if !l.check(err) {
		return 0
	}
	return info.Size()
}

// kept returns a path in the work folder, and has it made unless an earlier run did.
func (l *lab) kept(name string, create func(path string)) string {
	path := filepath.Join(l.work, name)
	if l.check(nil) && !exists(path) {
		log.Print("making ", filepath.Base(name))
		create(path)
	}
	return path
}

// written is kept, for a file that the harness writes. One that was not finished is not kept.
func (l *lab) written(name string, write func(io.Writer) error) string {
	return l.kept(name, func(path string) {
		l.check(atomicfile.Write(path, func(file *os.File) error {
			l.check(write(file))
			return l.err
		}))
	})
}

// scratch is a path for an output that only the next one replaces.
func (l *lab) scratch(extension string) string {
	return filepath.Join(l.work, l.models, "scratch"+extension)
}
