package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"github.com/cespare/xxhash/v2"

	"geokde/bench/workload"
)

const hugeModelDocuments = 20_000

func growth(l *lab) {
	l.table("Growth", "On all cores, once each. Private memory is RssAnon, sampled every 25 ms; peak memory adds the mapped pages of the model.\n"+
		"A pipe is fed by a generator that shares the cores. The training corpora have a vocabulary that grows in proportion.",
		"Job", "Time", "Private memory", "Peak memory", "Against the smaller", "Target", "Note")
	cells := func(t timing, more ...string) []string {
		return append([]string{t.duration(), megabytes(t.Private), megabytes(t.Peak)}, more...)
	}
	var small timing
	// against has a ratio only if the row before was run.
	against := func(what string, large, small, most float64) []string {
		if small == 0 {
			return []string{none, "≤ " + times(most)}
		}
		return []string{times(large/small) + " the " + what, verdict("≤ "+times(most), large/small <= most)}
	}
	l.row("`locate` from a pipe, "+l.count(million), func() []string {
		small = l.piped(l.locate(worldAdaptive), tweets, million)
		return cells(small)
	})
	l.row("`locate` from a pipe, "+l.count(50*million), func() []string {
		t := l.piped(l.locate(worldAdaptive), tweets, 50*million)
		more := against("private memory", float64(t.Private), float64(small.Private), 1.25)
		return cells(t, more[0], more[1]+"; "+atMostMB(t.Private, 300))
	})
	for _, method := range []struct {
		name  string
		flags []string
	}{{"adaptive", nil}, {"paper (1°, σ 1, h 1)", []string{"--method", "paper", "--sigma", "1"}}} {
		train := func(documents int) (t timing, size string) {
			path := l.scratch(".geokde")
			defer os.RemoveAll(path)
			t = l.run(l.command(append([]string{"train", l.workload(growing, l.scaled(documents), "tsv"), "-o", path}, method.flags...)...).on(allCores))
			return t, "a model of " + megabytes(l.size(path))
		}
		small = timing{}
		l.row("`train`, "+method.name+", "+l.count(600_000), func() []string {
			t, size := train(600_000)
			small = t
			return cells(t, none, none, size)
		})
		l.row("`train`, "+method.name+", "+l.count(6*million), func() []string {
			t, size := train(6 * million)
			more := against("time", t.Seconds.Median(), small.Seconds.Median(), 12)
			return cells(t, more[0], more[1]+"; "+atMostMB(t.Peak, 6000), size)
		})
	}
	authors := l.scaled(5 * million)
	l.row(fmt.Sprintf("`--by-user` from a pipe, %s authors of two posts", whole(authors)), func() []string {
		j, rows := l.locate(worldAdaptive, "--by-user"), lineCounter(0)
		j.stdout = &rows
		t := l.piped(j, byAuthors(2), 10*million)
		return cells(t, none, verdict("a row each", int(rows) == 1+authors), figure(float64(t.Private)/float64(authors))+" bytes an author")
	})
	l.row("`locate` with a huge precomputed model, "+l.count(hugeModelDocuments), func() []string {
		t, size := l.hugeModel()
		return cells(t, none, verdict("> 4 GiB", size > 4<<30), figure(float64(size)/(1<<30))+" GiB, verified, and with the answers of on-demand kernels")
	})
}

// piped runs a job on a workload that is never stored.
func (l *lab) piped(j job, r recipe, documents int) timing {
	posts := l.posts(r, l.scaled(documents))
	out, in, err := os.Pipe()
	if !l.check(err) {
		return timing{}
	}
	fed := make(chan error, 1)
	go func() { fed <- errors.Join(workload.Write(in, "tsv", posts), in.Close()) }()
	j.stdin = out
	t := l.run(j.on(allCores))
	l.check(errors.Join(out.Close(), <-fed))
	return t
}

type lineCounter int

func (c *lineCounter) Write(p []byte) (int, error) {
	*c += lineCounter(bytes.Count(p, []byte{'\n'}))
	return len(p), nil
}

// hugeModel trains, checks and deletes a model with fine cells, and returns its size and the time of locating with it.
func (l *lab) hugeModel() (timing, int64) {
	huge := paperModel("world", "0.25", "1.5", "1").with("--kernels precomputed")
	path := l.trained(huge)
	defer os.RemoveAll(path)
	l.run(l.command("verify", path).on(allCores))
	locate := func(kernels string) (timing, uint64) {
		j, answers := l.locate(huge, l.workload(tweets, l.scaled(hugeModelDocuments), "tsv"), "--kernels", kernels).on(allCores), xxhash.New()
		j.stdout = answers
		return l.run(j), answers.Sum64()
	}
	t, precomputed := locate("precomputed")
	if _, onDemand := locate("on-demand"); precomputed != onDemand {
		l.check(errors.New("the kernel modes gave different answers"))
	}
	return t, l.size(path)
}
