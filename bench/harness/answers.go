package main

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"geokde/bench/internal/measure"
	"geokde/bench/workload"
	"geokde/engine/geo"
	"geokde/engine/places"
)

// record is a row of CSV, by the names of its columns.
type record map[string]string

// number is NaN for an empty cell.
func (r record) number(column string) float64 {
	x, err := strconv.ParseFloat(r[column], 64)
	if err != nil {
		return math.NaN()
	}
	return x
}

func (l *lab) records(text string) (records []record) {
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if l.check(err) && len(rows) < 2 {
		l.check(errors.New("a table of answers has no rows"))
	}
	for i := 1; i < len(rows); i++ {
		r := record{}
		for column, name := range rows[0] {
			r[name] = rows[i][column]
		}
		records = append(records, r)
	}
	return records
}

// answer is a row of locate's, or of a peer's, beside the truth. It is for what eval cannot score.
type answer struct {
	record
	truth           workload.Post
	placed          bool
	km              float64
	guessed, actual places.RegionID
}

// unplacedKm is the error of a row with no estimate: that of a random point.
const unplacedKm = 10_000

func judge(r record, truth workload.Post) answer {
	point, home := geo.Point{Lat: r.number("lat"), Lon: r.number("lon")}, geo.Point{Lat: truth.Lat, Lon: truth.Lon}
	a := answer{record: r, truth: truth, placed: r["lat"] != "", km: unplacedKm, guessed: places.NoRegion, actual: places.RegionAt(home)}
	if a.placed {
		a.km, a.guessed = geo.Km(point, home), places.RegionAt(point)
	}
	return a
}

// country prefers the named one, since Carmen's point for a country can be at sea.
func (a answer) country() string { return cmp.Or(a.record["country"], a.guessed.Country()) }

func (a answer) isPlaced() bool     { return a.placed }
func (a answer) rightCountry() bool { return a.placed && a.country() == a.actual.Country() }
func (a answer) rightRegion() bool  { return a.placed && a.guessed == a.actual }
func (a answer) rightTown() bool    { return a.km <= geo.TownKm }
func (a answer) near() bool         { return a.km <= 161 }
func (a answer) covered() bool      { return a.km <= a.number("radius_km") }

type answers []answer

func (all answers) where(keep func(answer) bool) (kept answers) {
	for _, a := range all {
		if keep(a) {
			kept = append(kept, a)
		}
	}
	return kept
}

func (all answers) share(of func(answer) bool) float64 {
	return float64(len(all.where(of))) / float64(len(all))
}

func (all answers) medianKm() string {
	var km measure.Series
	for _, a := range all {
		km = append(km, a.km)
	}
	return fmt.Sprintf("%.0f", km.Median())
}

// inOrder judges CSV that has a row for each post of a corpus.
func (l *lab) inOrder(text, corpus string) (all answers) {
	records, truth := l.records(text), l.load(corpus)
	if len(records) != len(truth) {
		l.check(fmt.Errorf("%d answers for the %d posts of %s", len(records), len(truth), corpus))
		return nil
	}
	for i, r := range records {
		all = append(all, judge(r, truth[i]))
	}
	return all
}

// byAuthor judges the CSV of --by-user. An author without a row is unplaced.
func (l *lab) byAuthor(text string, homes []workload.Post) (all answers) {
	byID := map[string]record{}
	for _, r := range l.records(text) {
		byID[r["id"]] = r
	}
	for _, home := range homes {
		all = append(all, judge(byID[home.User], home))
	}
	return all
}

func (l *lab) starterAnswers(corpus string) answers {
	return l.inOrder(l.output(l.locate(starter, l.corpus(corpus)).on(allCores)), corpus)
}

// carmenAnswers is empty if they were not given.
func (l *lab) carmenAnswers() answers {
	if l.carmen == "" {
		return nil
	}
	text, err := os.ReadFile(l.carmen)
	l.check(err)
	return l.inOrder(string(text), "stream-test")
}

// named tells whether an answer has a name in a column.
func named(column string) func(answer) bool {
	return func(a answer) bool { return a.record[column] != "" }
}
