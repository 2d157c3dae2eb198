package main

import (
	"errors"
	"os"
	"slices"

	"github.com/google/pprof/profile"
)

// stageLabels ends with that of samples outside any stage: the collector, and starting up.
var stageLabels = []string{"read", "tokenize", "score", "write", ""}

func stages(l *lab) {
	n := l.scaled(5 * million)
	l.table("Where a document's nanoseconds go", "`locate` on "+whole(n)+" tweets, from TSV to CSV. The time of a run is divided by the stage labels of its CPU profile.\n"+
		"Scoring includes looking words up. The floor is reading and tokenizing alone.",
		"Model", "Read", "Tokenize", "Score", "Write", "Other", "All", "Floor", "Against the floor", "Samples")
	for _, row := range []struct {
		name  string
		model model
	}{{"Adaptive `world`", worldAdaptive}, {"Paper `world` (1°, σ 1, h 5)", worldPaper}, {"Starter", starter}} {
		l.row(row.name, func() (cells []string) {
			path := l.scratch(".pprof")
			profiled := l.locate(row.model, l.workload(tweets, n, "tsv"), "--cpuprofile", path)
			l.run(profiled) // earlier sections may have pushed its files out of the page cache
			all := l.run(profiled).Seconds.Median() * 1e9 / float64(n)
			var shares []float64
			var samples int
			if !l.check(withFile(path, func(file *os.File) error {
				p, err := profile.Parse(file)
				if err == nil {
					shares, samples, err = stageShares(p)
				}
				return err
			})) {
				return nil
			}
			for _, share := range shares {
				cells = append(cells, whole(int(share*all+0.5)))
			}
			floor := (shares[0] + shares[1]) * all
			return append(cells, whole(int(all+0.5)), whole(int(floor+0.5)), times(all/floor), whole(samples))
		})
	}
}

// stageShares gives the share of samples for each of stageLabels.
func stageShares(p *profile.Profile) (shares []float64, samples int, err error) {
	shares = make([]float64, len(stageLabels))
	for _, sample := range p.Sample {
		stage := slices.IndexFunc(stageLabels, func(label string) bool { return label == "" || sample.HasLabel("stage", label) })
		shares[stage] += float64(sample.Value[0])
		samples += int(sample.Value[0])
	}
	if samples == 0 {
		return nil, 0, errors.New("the run was too short for a profile: raise -scale")
	}
	for i := range shares {
		shares[i] /= float64(samples)
	}
	return shares, samples, nil
}
