// Package timestamp reads the many spellings of a post's time.
package timestamp

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"time"
)

// Order says how to read a date such as 01/02/2024.
type Order uint8

// The zero Order is not known.
const (
	DayFirst Order = 1 + iota
	MonthFirst
)

// The errors of Parse.
var (
	ErrAmbiguous = errors.New("the date may start with the day or with the month")
	ErrUnknown   = errors.New("it is not a time in a known form")
)

// Parse returns the seconds since 1970. A time without a zone is in UTC, unless zone is an offset such as +0400.
// If the value itself shows whether days or months come first, Parse returns that order too.
func Parse(value, zone []byte, order Order) (seconds int64, shown Order, err error) {
	value = bytes.TrimSpace(value)
	if isNumber(value) {
		seconds, err = fromNumber(value)
		return seconds, 0, err
	}
	var p parts
	if !p.scan(value) {
		return 0, 0, ErrUnknown
	}
	if !p.hasOffset {
		if p.offset, p.hasOffset = offsetOf(zone); !p.hasOffset && p.unknownZone {
			return 0, 0, ErrUnknown
		}
	}
	year, month, day, shown, err := p.date(order)
	if err != nil {
		return 0, 0, err
	}
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if month < 1 || month > 12 || t.Day() != day {
		return 0, 0, ErrUnknown
	}
	return t.Unix() + int64(p.clock-p.offset), shown, nil
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// isNumber allows a decimal comma and an exponent.
func isNumber(value []byte) bool {
	points := 0
	for i, c := range value {
		switch {
		case isDigit(c):
		case c == '.' || c == ',':
			points++
		case i == 0, c|0x20 != 'e' && (c != '+' || value[i-1]|0x20 != 'e'):
			return false
		}
	}
	return len(value) > 0 && points < 2
}

// fromNumber tells the unit by the size: for times from 1973 to 2286, the ranges do not overlap.
func fromNumber(value []byte) (int64, error) {
	const excelEpochDays = 25569 // from 30 December 1899 to 1970
	if comma := bytes.IndexByte(value, ','); comma >= 0 {
		value = bytes.Replace(value, value[comma:comma+1], []byte("."), 1)
	}
	x, err := strconv.ParseFloat(string(value), 64)
	switch {
	case err != nil:
		return 0, ErrUnknown
	case x >= excelEpochDays && x < 3*excelEpochDays:
		return int64(math.Round((x - excelEpochDays) * 86400)), nil
	case x >= 1e7 && x < 1e8, x >= 1e13 && x < 1e14:
		t, err := time.Parse("20060102150405"[:min(14, len(value))], string(value))
		if err != nil {
			return 0, ErrUnknown
		}
		return t.Unix(), nil
	}
	for unit := 1.0; unit <= 1e9; unit *= 1000 {
		if x >= 1e8*unit && x < 1e10*unit {
			return int64(x / unit), nil
		}
	}
	return 0, ErrUnknown
}

// parts holds what a time is made of, in whatever order it was written.
type parts struct {
	numbers, widths [3]int // of the date
	count           int
	month           int  // if it was given by name
	dotted          bool // 01.02.2024, which always starts with the day

	clock, offset                    int // in seconds
	hasClock, hasOffset, unknownZone bool
}

func (p *parts) scan(value []byte) bool {
	for len(value) > 0 {
		size := 1
		switch c := value[0]; {
		case isDigit(c):
			var n int
			if n, size = number(value); size < len(value) && value[size] == ':' && !p.hasClock {
				size = p.scanClock(value)
			} else if p.count < len(p.numbers) && size <= 4 {
				p.dotted = p.dotted || p.count == 0 && size < len(value) && value[size] == '.'
				p.numbers[p.count], p.widths[p.count] = n, size
				p.count++
			} else {
				return false
			}
		case (c == '+' || c == '-') && p.hasClock:
			for size < len(value) && (isDigit(value[size]) || value[size] == ':') {
				size++
			}
			if offset, ok := offsetOf(value[:size]); ok {
				p.offset, p.hasOffset = offset, true
			}
		case (c|0x20)-'a' < 26:
			for size < len(value) && (value[size]|0x20)-'a' < 26 {
				size++
			}
			if !p.scanWord(value[:size]) {
				return false
			}
		}
		if size == 0 {
			return false
		}
		value = value[size:]
	}
	return true
}

func number(value []byte) (n, size int) {
	for ; size < len(value) && isDigit(value[size]); size++ {
		n = 10*n + int(value[size]-'0')
	}
	return n, size
}

// scanClock reads 13:45, 13:45:59 or 13:45:59.123, and returns its size, or 0.
func (p *parts) scanClock(value []byte) (size int) {
	for i, unit := range [...]int{3600, 60, 1} {
		n, width := number(value[size:])
		if width == 0 || width > 2 || n > 60 || i == 0 && n > 24 {
			return 0
		}
		p.clock, size = p.clock+n*unit, size+width
		if size == len(value) || value[size] != ':' {
			break
		}
		size++
	}
	if size < len(value) && (value[size] == '.' || value[size] == ',') {
		_, width := number(value[size+1:])
		size += 1 + width
	}
	p.hasClock = true
	return size
}

func (p *parts) scanWord(word []byte) bool {
	const halfDay = 12 * 3600
	var buffer [3]byte
	start := buffer[:copy(buffer[:], word)]
	for i := range start {
		start[i] |= 0x20
	}
	switch string(start) {
	case "t", "at", "st", "nd", "rd", "th", "mon", "tue", "wed", "thu", "fri", "sat", "sun":
	case "am":
		p.clock %= halfDay
	case "pm":
		p.clock = p.clock%halfDay + halfDay
	case "z", "utc", "gmt":
		p.hasOffset = true
	default:
		if at := bytes.Index([]byte("jan feb mar apr may jun jul aug sep oct nov dec"), start); at%4 == 0 && len(start) == 3 && p.month == 0 {
			p.month = 1 + at/4
		} else if p.unknownZone = true; !p.hasClock { // names such as IST and CST each stand for several zones
			return false
		}
	}
	return true
}

// offsetOf reads +04, +0400 or -04:00.
func offsetOf(zone []byte) (seconds int, ok bool) {
	if len(zone) < 2 || zone[0] != '+' && zone[0] != '-' {
		return 0, false
	}
	hours, width := number(zone[1:])
	minutes, _ := number(bytes.TrimPrefix(zone[1+width:], []byte(":")))
	if width > 2 {
		hours, minutes = hours/100, hours%100
	}
	if seconds = 3600*hours + 60*minutes; zone[0] == '-' {
		seconds = -seconds
	}
	return seconds, width > 0 && width <= 4 && hours <= 14
}

func (p *parts) date(order Order) (year, month, day int, shown Order, err error) {
	n := p.numbers
	switch {
	case p.count+min(p.month, 1) != 3:
		return 0, 0, 0, 0, ErrUnknown
	case p.month > 0 && p.widths[0] == 4:
		return n[0], p.month, n[1], 0, nil
	case p.month > 0:
		return fullYear(n[1]), p.month, n[0], 0, nil
	case p.widths[0] == 4:
		return n[0], n[1], n[2], 0, nil
	case p.dotted:
		order = DayFirst
	case order != 0:
	case n[0] > 12:
		order, shown = DayFirst, DayFirst
	case n[1] > 12:
		order, shown = MonthFirst, MonthFirst
	case n[0] != n[1]:
		return 0, 0, 0, 0, ErrAmbiguous
	}
	if order == DayFirst {
		return fullYear(n[2]), n[1], n[0], shown, nil
	}
	return fullYear(n[2]), n[0], n[1], shown, nil
}

// fullYear follows POSIX, where 69 is 1969 and 68 is 2068.
func fullYear(year int) int {
	switch {
	case year < 69:
		return 2000 + year
	case year < 100:
		return 1900 + year
	}
	return year
}
