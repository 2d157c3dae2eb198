package post

import "bytes"

// Missing reports whether a value is empty, or is what a program writes for "no value":
// R's NA, Python's None and nan, SQL's NULL and \N, Reddit's [deleted], and the like.
// Letter case counts, since "na" is a word and "Nan" a town.
func Missing(value []byte) bool {
	return len(value) == 0 || mayStartMissing[value[0]] && isMissing(value)
}

// MayStartMissing reports whether any missing value starts with c. It settles nearly every value without a call.
func MayStartMissing(c byte) bool { return mayStartMissing[c] }

var mayStartMissing = [256]bool{' ': true, '\t': true, '\r': true, '\n': true, '-': true, 'N': true, 'n': true, '#': true, '<': true, '\\': true, '[': true}

func isMissing(value []byte) bool {
	switch string(bytes.TrimSpace(value)) {
	case "", "-", "NA", "N/A", "n/a", "#N/A", "#NA", "<NA>", "None", "nan", "NaN", "NaT", "null", "NULL", `\N`, "[deleted]", "[removed]":
		return true
	}
	return false
}
