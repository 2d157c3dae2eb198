package main

import (
	"errors"
	"os"

	"geokde/bench/workload"
)

// growth runs each job at two sizes.
func growth(l *lab) {
	l.table("Job", "Posts", "Time", "Private memory", "Ten times the posts: time", "Private memory")
	for _, row := range []struct {
		name  string
		posts int
		run   func(posts int) timing
	}{
		{"`locate` from a pipe", million, func(n int) timing { return l.piped(l.locate(starter), topical, n) }},
		{"`locate --by-user` from a pipe, two posts an author", 200_000, func(n int) timing {
			return l.piped(l.locate(starter, "--by-user"), authorsOfTwo, n)
		}},
		{"`train`", 250_000, func(n int) timing {
			return l.run(l.command("train", l.workload(growing, n, "tsv"), "-o", l.scratch(".geokde")).on(2))
		}},
	} {
		l.row(row.name, func() []string {
			n := l.scaled(row.posts)
			small, large := row.run(n), row.run(10*n)
			return []string{whole(n), small.duration(), megabytes(small.Private), large.duration(), megabytes(large.Private)}
		})
	}
}

// piped runs a job on a workload that is never stored.
func (l *lab) piped(j job, r recipe, n int) timing {
	posts := l.posts(r, n)
	out, in, err := os.Pipe()
	if !l.check(err) {
		return timing{}
	}
	fed := make(chan error, 1)
	go func() { fed <- errors.Join(workload.Write(in, "tsv", posts), in.Close()) }()
	j.stdin = out
	t := l.run(j.on(2))
	l.check(errors.Join(out.Close(), <-fed))
	return t
}
