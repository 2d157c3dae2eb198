package corpus

import (
	"fmt"
	"strings"
)

// note is something about the input that the user is told once in a run.
type note int

const (
	noteRoundedIDs note = iota
	noteRoundedAuthors
	notePythonBytes
	noteProfiles
	noteWrapper
	noteCorners
	noteUntimed
	noteCount
)

// Where a note has a verb, it takes an example.
var noteTexts = [noteCount]string{
	noteRoundedIDs: "ids such as %s were rounded by a spreadsheet and are passed on as they are; to keep every digit, import that column as text",
	noteRoundedAuthors: "authors' ids such as %s were rounded by a spreadsheet and no longer tell authors apart; " +
		"such a post goes by its author's handle, or has no author",
	notePythonBytes: "the text was saved as Python bytes, b'...', and is decoded; to save it plainly, leave out .encode()",
	noteProfiles:    "there is no text, so the profiles are read alone; if there is some, name it with --text-field",
	noteWrapper:     "posts are read from an unfamiliar place, %s; check that they are the ones you mean",
	noteCorners:     "where a tweet has a place but no point, snscrape gives a corner of the place's box; a city's corner is taken as the geotag",
	noteUntimed:     "%q is not a time in a known form, so such posts have none; check --time-field, or write times as 2024-01-31T13:45:00Z",
}

// note has the user told n, unless an earlier record has done so.
func (b *batch) note(n note, example []byte) {
	if b.notes[n] != "" {
		return
	}
	if b.notes[n] = noteTexts[n]; strings.Contains(noteTexts[n], "%") {
		b.notes[n] = fmt.Sprintf(noteTexts[n], strings.ToValidUTF8(string(example[:min(len(example), 200)]), ""))
	}
}
