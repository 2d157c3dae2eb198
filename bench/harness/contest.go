package main

import (
	"slices"
	"time"
)

// side is a job and the amount of work in it. The zero value is a peer that was not given.
type side struct {
	job
	amount  float64
	unit    string  // if empty, the time is shown in place of a rate
	earlier *timing // stands in for a job that is timed only once
}

func perDocument(n int, j job) side { return side{job: j, amount: float64(n), unit: "documents"} }

func perRun(j job) side { return side{job: j, amount: 1} }

// onJSON gives a job so many copies of a file that holds apiJSON, and counts their unpacked bytes.
func (l *lab) onJSON(j job, path string, copies int) side {
	copies = max(2, l.scaled(copies))
	j.args = slices.Concat(j.args, slices.Repeat([]string{path}, copies))
	return side{job: j, amount: float64(copies) * float64(l.size(l.apiJSON())) / 1e6, unit: "MB"}
}

func (s side) on(cores int) side {
	s.cores = cores
	return s
}

// result is how a side fared.
type result struct {
	side
	timing
}

func (r result) ran() bool { return len(r.Seconds) > 0 }

// speed is the amount a second.
func (r result) speed() float64 { return r.amount / r.Seconds.Median() }

func (r result) String() string {
	switch {
	case !r.ran():
		return "not given"
	case r.unit == "":
		return r.duration()
	}
	return r.rate(r.amount, r.unit)
}

// contest times the sides in turn.
func (l *lab) contest(patience time.Duration, sides ...side) []result {
	var jobs []job
	for _, s := range sides {
		if s.args != nil {
			jobs = append(jobs, s.job)
		}
	}
	timings, results := l.interleave(patience, jobs...), make([]result, len(sides))
	for i, s := range sides {
		if results[i].side = s; s.args != nil {
			results[i].timing, timings = timings[0], timings[1:]
		} else if s.earlier != nil {
			results[i].timing = *s.earlier
		}
	}
	return results
}

// ratio gives the cells of how many times faster ours is, and of the target.
func ratio(ours, theirs result, target float64) []string {
	if !theirs.ran() {
		return []string{none, "≥ " + times(target)}
	}
	return []string{times(ours.speed() / theirs.speed()), atLeast(ours.speed()/theirs.speed(), target)}
}
