package count

import (
	"math"
	"time"

	"geokde/engine/internal/option"
	"geokde/engine/post"
)

// Every is the length of a period, in UTC. The zero value is one period for all.
type Every string

// The lengths. A week starts on Monday.
const (
	Day   Every = "day"
	Week  Every = "week"
	Month Every = "month"
	Year  Every = "year"
)

// period is its first day, counted from 1970.
type period int32

// undated is the period of the posts without a time, and of all where there are no periods.
const undated period = math.MaxInt32

const secondsPerDay = 24 * 60 * 60

func (e Every) check() error {
	switch e {
	case "", Day, Week, Month, Year:
		return nil
	}
	return option.Errorf("{Every} %q is unknown: give day, week, month or year", e)
}

func (e Every) of(doc *post.Document) period {
	if e == "" || !doc.Timed {
		return undated
	}
	t, day, past := time.Unix(doc.Time, 0).UTC(), doc.Time/secondsPerDay, 0
	if doc.Time%secondsPerDay < 0 {
		day--
	}
	switch e {
	case Week:
		past = (int(t.Weekday()) + 6) % 7
	case Month:
		past = t.Day() - 1
	case Year:
		past = t.YearDay() - 1
	case Day:
	}
	return period(day - int64(past))
}

// layouts are those of ISO 8601. A week goes by its Monday, which any program reads as a date.
var layouts = map[Every]string{Day: time.DateOnly, Week: time.DateOnly, Month: "2006-01", Year: "2006"}

func (e Every) label(p period) string {
	if p == undated {
		return ""
	}
	return time.Unix(int64(p)*secondsPerDay, 0).UTC().Format(layouts[e])
}
