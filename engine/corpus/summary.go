package corpus

import (
	"fmt"
	"slices"
)

// MaxProblems is how many unreadable records a Summary describes.
const MaxProblems = 10

// Summary counts what was read. Records always equals Documents + Skipped.Total() + Unreadable.
type Summary struct {
	Records    int64   `json:"records"`
	Documents  int64   `json:"documents"`
	Skipped    Skipped `json:"skipped"`
	Unreadable int64   `json:"unreadable"` // a file or a rest of one that cannot be read counts as one record

	NoGeotag     int64     `json:"no_geotag"`     // documents without a usable one, if Options.Geotags is set
	Files        int64     `json:"files"`         // files and archive members that were read
	SkippedFiles int64     `json:"skipped_files"` // those that hold no posts, such as images
	Problems     []Problem `json:"problems"`      // the first MaxProblems unreadable records

	// Where authors are placed by their mentions: how many there are, and how many have a link to another.
	Authors int64 `json:"authors,omitempty"`
	Linked  int64 `json:"linked,omitempty"`

	FieldsSeen []string `json:"fields_seen,omitempty"` // in a Series, for Options.CheckFields
}

// Skipped counts the records that were left out on purpose.
type Skipped struct {
	Blank    int64 `json:"blank"`    // empty rows and keep-alives
	Notices  int64 `json:"notices"`  // deletes, limits, likes and other events that are not posts
	Headers  int64 `json:"headers"`  // titles above a table, and repeats of its header
	Retweets int64 `json:"retweets"` // if Options.SkipRetweets is set
}

// Total returns the sum over all reasons.
func (s Skipped) Total() int64 { return s.Blank + s.Notices + s.Headers + s.Retweets }

// Problem describes an unreadable record.
type Problem struct {
	File   string `json:"file"`
	Line   int64  `json:"line"` // the row, in Parquet; 0 for a whole file
	Reason string `json:"reason"`
}

func (p Problem) String() string {
	if p.Line == 0 {
		return p.File + ": " + p.Reason
	}
	return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Reason)
}

// Add counts other in.
func (s *Summary) Add(other Summary) {
	s.Records += other.Records
	s.Documents += other.Documents
	s.Skipped.Blank += other.Skipped.Blank
	s.Skipped.Notices += other.Skipped.Notices
	s.Skipped.Headers += other.Skipped.Headers
	s.Skipped.Retweets += other.Skipped.Retweets
	s.Unreadable += other.Unreadable
	s.NoGeotag += other.NoGeotag
	s.Authors += other.Authors
	s.Linked += other.Linked
	s.Files += other.Files
	s.SkippedFiles += other.SkippedFiles
	for _, field := range other.FieldsSeen {
		if !slices.Contains(s.FieldsSeen, field) {
			s.FieldsSeen = append(s.FieldsSeen, field)
		}
	}
	room := max(0, MaxProblems-len(s.Problems))
	s.Problems = append(s.Problems, other.Problems[:min(room, len(other.Problems))]...)
}
