package main

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"geokde/engine/places"
)

// levels sets the starter's countries, regions and towns beside Carmen's.
func levels(l *lab) {
	l.table("Level", "Named", "Of those, right", "Carmen: named", "Of those, right", "Kept by a threshold", "Calibration error")
	report, carmen := l.evaluate(starter, "stream-test"), l.carmenAnswers()
	for i, ours := range report.Levels {
		right := []func(answer) bool{answer.rightCountry, answer.rightRegion, answer.rightTown}[i]
		l.row([]string{"Country", "Region", "Town"}[i], func() []string {
			return []string{
				percent(ours.Named), optional(ours.Precision, percent),
				percent(carmen.share(named(ours.Level))), percent(carmen.where(named(ours.Level)).share(right)),
				fmt.Sprintf("%s at %.0f%% right", optional(ours.Kept, percent), 100*ours.KeptPrecision), optional(ours.CalibrationError, share),
			}
		})
	}
}

// dumpErrors scores the authors of the topical dumps whose profiles were withheld.
func dumpErrors(l *lab) {
	if l.data == "" {
		return
	}
	l.table("Dump", "Right country", "Within 161 km", "Median km", "Radius coverage", "Countries given at 0.9 that are right")
	for _, topic := range topics {
		row := func(name string, m model, flags ...string) {
			l.row("`"+topic+"`, "+name, func() []string {
				all := l.byAuthor(l.output(l.locate(m, append(flags, "--by-user", l.dump(topic))...).on(allCores)), l.load(topic+"-homes"))
				sure := all.where(func(a answer) bool { return a.number("country_confidence") >= 0.9 })
				return []string{
					percent(all.share(answer.rightCountry)), percent(all.share(answer.near)), all.medianKm(),
					share(all.where(answer.isPlaced).share(answer.covered)), percent(sure.share(answer.rightCountry)),
				}
			})
		}
		row("`--no-fit`", starter, "--no-fit")
		row("by default", starter)
		row("after `adapt`", model{corpus: topic})
	}
}

// fewestPosts is the size of the smallest area or group that is scored.
const fewestPosts = 20

// countErrors compares count's shares of areas with the true ones.
func countErrors(l *lab) {
	l.table("Areas", "Total variation", "Carmen's", "Areas of 20 posts or more within their interval")
	for _, row := range []struct {
		name, by, prefix string
		actual           func(places.RegionID) string
		guessed          func(answer) string
	}{
		{"Countries", "country", "", places.RegionID.Country, answer.country},
		{"US states", "region", "US-", places.RegionID.Code, func(a answer) string { return a.guessed.Code() }},
	} {
		l.row(row.name, func() []string {
			truth, ours, theirs := counts{}, counts{}, counts{}
			for _, post := range l.load("stream-test") {
				truth[row.actual(judge(nil, post).actual)]++
			}
			for _, a := range l.carmenAnswers().where(named(row.by)) {
				theirs[row.guessed(a)]++
			}
			var large, within int
			areas := map[string]record{}
			for _, r := range l.records(l.output(l.command("count", l.corpus("stream-test"), "--by", row.by).on(allCores))) {
				areas[r["area"]], ours[r["area"]] = r, r.number("expected")
			}
			for _, c := range []counts{truth, ours, theirs} {
				maps.DeleteFunc(c, func(area string, _ float64) bool { return area == "unknown" || !strings.HasPrefix(area, row.prefix) })
			}
			for area, n := range truth {
				if n >= fewestPosts {
					if large++; areas[area].number("low") <= n && n <= areas[area].number("high") {
						within++
					}
				}
			}
			return []string{share(totalVariation(ours, truth)), share(totalVariation(theirs, truth)), fmt.Sprintf("%d of %d", within, large)}
		})
	}
}

// counts is posts by area.
type counts map[string]float64

func (c counts) total() (sum float64) {
	for _, n := range c {
		sum += n
	}
	return sum
}

// totalVariation is the share of a that would have to move for its shares to be those of b.
func totalVariation(a, b counts) float64 {
	if len(a) == 0 {
		return math.NaN()
	}
	totalA, totalB, moved := a.total(), b.total(), 0.0
	for area, n := range a {
		moved += max(0, n/totalA-b[area]/totalB)
	}
	return moved
}

func byCountry(l *lab) {
	l.table("Country", "`stream-test`: posts", "Right country", "Median km", "`world-test`: posts", "Right country", "Median km")
	l.breakDown(120, func(a answer) string { return places.CountryName(a.actual.Country()) }, "stream-test", "world-test")
}

// byLanguage leaves out world-test, which does not give languages.
func byLanguage(l *lab) {
	l.table("Language", "`stream-test`: posts", "Right country", "Median km")
	l.breakDown(30, func(a answer) string { return "`" + a.truth.Lang + "`" }, "stream-test")
}

// breakDown gives the starter's error for each group that has so many posts in the corpora together, largest first.
func (l *lab) breakDown(least int, groupOf func(answer) string, corpora ...string) {
	var results []answers
	sizes := map[string]int{}
	for _, corpus := range corpora {
		all := l.starterAnswers(corpus)
		for _, a := range all {
			sizes[groupOf(a)]++
		}
		results = append(results, all)
	}
	maps.DeleteFunc(sizes, func(_ string, size int) bool { return size < least })
	for _, group := range slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(sizes[b]-sizes[a], cmp.Compare(a, b)) }) {
		l.row(group, func() (cells []string) {
			for _, all := range results {
				if own := all.where(func(a answer) bool { return groupOf(a) == group }); len(own) >= fewestPosts {
					cells = append(cells, whole(len(own)), percent(own.share(answer.rightCountry)), own.medianKm())
				} else {
					cells = append(cells, whole(len(own)), none, none)
				}
			}
			return cells
		})
	}
}
