package main

import "time"

// side is a job and the amount of work in it. The zero value is a peer that was not given.
type side struct {
	job
	amount float64
	unit   string
}

func perPost(n int, j job) side { return side{job: j, amount: float64(n), unit: "posts"} }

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
	if !r.ran() {
		return "not given"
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
		}
	}
	return results
}

// ratio is how many times as fast ours is.
func ratio(ours, theirs result) string {
	if !theirs.ran() {
		return none
	}
	return times(ours.speed() / theirs.speed())
}
