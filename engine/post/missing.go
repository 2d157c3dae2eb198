package post

import "bytes"

// Missing reports whether a value is empty, or is what a program writes for "no value":
// R's NA, Python's None and nan, SQL's NULL and \N, Reddit's [deleted], and the like.
// Letter case counts, since "na" is a word and "Nan" a town.
func Missing(value []byte) bool {
	if n := len(value); n > len("[deleted]") && value[0] > ' ' && value[n-1] > ' ' {
		return false
	}
	if n := len(value); n > 0 && (value[0] <= ' ' || value[n-1] <= ' ') {
		value = bytes.TrimSpace(value)
	}
	switch string(value) {
	case "", "-", "NA", "N/A", "n/a", "#N/A", "#NA", "<NA>", "None", "nan", "NaN", "NaT", "null", "NULL", `\N`, "[deleted]", "[removed]":
		return true
	}
	return false
}
