package main

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// peerModel is a model that a peer has trained, and how long that took.
type peerModel struct {
	path     string
	training timing
}

// trainPeer trains once for all runs, since that takes minutes. The record of its timing says that a model is whole.
func (l *lab) trainPeer(name string, command func(path string) []string) peerModel {
	m := peerModel{path: filepath.Join(l.work, name)}
	record, err := os.ReadFile(l.written(name+".timing", func(w io.Writer) error {
		return json.NewEncoder(w).Encode(l.run(job{args: command(m.path)}))
	}))
	if l.check(err) {
		l.check(json.Unmarshal(record, &m.training))
	}
	return m
}

// geolocModel takes geoloc's flags for training.
func (l *lab) geolocModel(corpus, flags string) peerModel {
	return l.trainPeer("geoloc-"+corpus+strings.ReplaceAll(flags, " ", "")+".gz", func(path string) []string {
		return append(append([]string{l.geoloc, "--train", "-m", path}, strings.Fields(flags)...), l.exported(corpus+"-train", "geoloc"))
	})
}

// geolocClassifying is timed from when geoloc says that it has loaded. It loads only the words of
// its input, so subtracting a run on one document would leave some of the loading in.
func (l *lab) geolocClassifying(corpus, flags string, r recipe, documents int) side {
	if l.geoloc == "" {
		return side{}
	}
	n := l.scaled(documents)
	args := []string{l.geoloc, "--classify", "--centroid", "-m", l.geolocModel(corpus, flags).path, l.workload(r, n, "geoloc-docs")}
	return perDocument(n, job{args: args, loadedAt: "Number of word tokens in model"})
}

func (l *lab) geolocTraining(corpus, flags string) side {
	if l.geoloc == "" {
		return side{}
	}
	return side{amount: 1, earlier: new(l.geolocModel(corpus, flags).training)}
}

func (l *lab) fastTextModel() peerModel {
	m := l.trainPeer("fasttext-world", func(path string) []string {
		return append([]string{l.fasttext, "supervised", "-input", l.exported("world-train", "fasttext"), "-output", path},
			strings.Fields("-loss hs -dim 32 -epoch 10 -lr 0.3 -thread 1 -verbose 0")...)
	})
	m.path += ".bin"
	return m
}

func (l *lab) fastTextOn(documents string) job {
	return job{args: []string{l.fasttext, "predict", l.fastTextModel().path, documents}}
}

func (l *lab) fastTextPredicting(documents int) side {
	if l.fasttext == "" {
		return side{}
	}
	n := l.scaled(documents)
	predict := l.fastTextOn(l.workload(tweets, n, "fasttext-docs"))
	predict.loading = new(l.fastTextOn(l.workload(tweets, 1, "fasttext-docs")))
	return perDocument(n, predict)
}

func (l *lab) fastTextTraining() side {
	if l.fasttext == "" {
		return side{}
	}
	return side{amount: 1, earlier: new(l.fastTextModel().training)}
}

func (l *lab) jqExtracting(copies int) side {
	if l.jq == "" {
		return side{}
	}
	return l.onJSON(job{args: []string{l.jq, "-r", ".text"}}, l.apiJSON(), copies)
}
