package profile

import (
	"bytes"
	"unicode/utf8"

	"geokde/engine/geo"
)

// coordinates finds a latitude and longitude: "ÜT: 51.5072,-0.1276", "40.71° N, 74.01° W" or "48°51′N 2°21′E".
func coordinates(text []byte) (geo.Point, bool) {
	for i, c := range text {
		if !isDigit(c) && c != '-' || i > 0 && (isDigit(text[i-1]) || text[i-1] == '.' || text[i-1] == '-') {
			continue
		}
		lat, side, rest, ok := angle(text[i:])
		if !ok || len(rest) == 0 || rest[0] == '.' {
			continue
		}
		lon, otherSide, _, ok := angle(bytes.TrimLeft(rest, " ,;/"))
		if side == 'E' || side == 'W' {
			lat, lon, ok = lon, lat, ok && (otherSide == 'N' || otherSide == 'S')
		}
		if p := (geo.Point{Lat: lat, Lon: lon}); ok && p.Valid() && p != (geo.Point{}) {
			return p, true
		}
	}
	return geo.Point{}, false
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// angle reads degrees with two decimals or more, or with a degree sign and a side of the globe.
func angle(text []byte) (degrees float64, side byte, rest []byte, ok bool) {
	text, negative := bytes.CutPrefix(text, []byte("-"))
	degrees, decimals, rest := number(text)
	if len(rest) == len(text) {
		return 0, 0, nil, false
	}
	rest, marked := cutMark(rest, "°º˚")
	for unit := 60.0; marked && unit <= 3600; unit *= 60 {
		part, _, after := number(rest)
		if after, isPart := cutMark(after, `'′’"″”`); isPart {
			degrees, rest = degrees+part/unit, after
		}
	}
	if after := bytes.TrimLeft(rest, " "); len(after) > 0 && bytes.IndexByte([]byte("NSEW"), after[0]) >= 0 && (len(after) == 1 || after[1] < 'A') {
		side, rest = after[0], after[1:]
	}
	if negative || side == 'S' || side == 'W' {
		degrees = -degrees
	}
	return degrees, side, rest, decimals >= 2 || marked && side != 0
}

func cutMark(text []byte, marks string) ([]byte, bool) {
	if _, size := utf8.DecodeRune(text); bytes.ContainsAny(text[:size], marks) {
		return bytes.TrimLeft(text[size:], " "), true
	}
	return text, false
}

// number reads digits with an optional point. strconv would need a string, and so allocate.
func number(text []byte) (v float64, decimals int, rest []byte) {
	scale, point := 1.0, false
	for ; len(text) > 0 && (isDigit(text[0]) || text[0] == '.' && !point); text = text[1:] {
		if text[0] == '.' {
			point = true
			continue
		}
		if v = float64(10*v) + float64(text[0]-'0'); point {
			scale, decimals = 10*scale, decimals+1
		}
	}
	return v / scale, decimals, text
}
