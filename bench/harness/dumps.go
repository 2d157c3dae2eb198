package main

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"geokde/bench/workload"
)

// topics name the topical dumps: real tweets with profiles and no geotags.
var topics = []string{"india", "mixed"}

// dumpPosts is a prefix of each dump at a scale under 1.
func (l *lab) dumpPosts(topics ...string) (all []workload.Post) {
	for _, topic := range topics {
		posts := l.load(topic + "-dump")
		if l.data != "" { // stand-ins are scaled already
			posts = posts[:min(len(posts), l.scaled(len(posts)))]
		}
		all = append(all, posts...)
	}
	return all
}

// dump is a dump's own TSV, unpacked.
func (l *lab) dump(topic string) string {
	n := len(l.dumpPosts(topic))
	return l.written(fmt.Sprintf("%s-%d.tsv", topic, n), func(w io.Writer) error {
		lines := slices.Collect(strings.Lines(l.unpacked(topic + "-dump")))
		_, err := io.WriteString(w, strings.Join(lines[:min(len(lines), 1+n)], ""))
		return err
	})
}

func (l *lab) dumps() (paths []string) {
	for _, topic := range topics {
		paths = append(paths, l.dump(topic))
	}
	return paths
}

func (l *lab) dumpsName(format string) string {
	return fmt.Sprintf("dumps-%d.%s", len(l.dumpPosts(topics...)), format)
}

// dumpsAs is both dumps as one file of another format.
func (l *lab) dumpsAs(format string) string {
	return l.written(l.dumpsName(format), func(w io.Writer) error {
		return workload.Write(w, format, slices.Values(l.dumpPosts(topics...)))
	})
}

func (l *lab) onDumps(j job) side { return perPost(len(l.dumpPosts(topics...)), j) }

// plain locates the dumps with the starter.
func (l *lab) plain(flags ...string) job { return l.locate(starter, append(l.dumps(), flags...)...) }

// gzipped has the system's tool compress a file at its default level, as users' files are.
func (l *lab) gzipped(path string) string {
	return l.written(filepath.Base(path)+".gz", func(w io.Writer) error {
		l.run(job{args: []string{"gzip", "-c", path}, stdout: w, cores: allCores})
		return nil
	})
}
