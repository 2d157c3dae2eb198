package main

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"geokde/engine"
)

// count is a number with its noun, such as "1,200 documents".
func count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(int64(n)) + " " + noun
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

func size(bytes int64) string { return humanize.Bytes(uint64(bytes)) }

// summarize tells what was read. Return its error last: it stands for exit code 3.
func (a *app) summarize(s engine.Summary) error {
	line := fmt.Sprintf("Read %s in %s: %s", count(s.Records, "record"), count(s.Files, "file"), count(s.Documents, "document"))
	if skipped := s.Skipped.Total(); skipped > 0 {
		var reasons []string
		for _, reason := range []struct {
			n    int64
			noun string
		}{{s.Skipped.Retweets, "retweet"}, {s.Skipped.Notices, "notice"}, {s.Skipped.Blank, "blank line"}, {s.Skipped.Headers, "header"}} {
			if reason.n > 0 {
				reasons = append(reasons, count(reason.n, reason.noun))
			}
		}
		line += fmt.Sprintf(", %s skipped (%s)", humanize.Comma(skipped), strings.Join(reasons, ", "))
	}
	if s.Unreadable > 0 {
		line += fmt.Sprintf(", %s unreadable", humanize.Comma(s.Unreadable))
	}
	a.log.say("%s.", line)
	if s.Authors > 0 {
		a.log.say("Linked %s of %s to others by their mentions.", humanize.Comma(s.Linked), count(s.Authors, "author"))
	}
	if a.fit != nil && len(a.fit.Countries) > 0 {
		a.log.say("Fitted to a sample of the input; authors: %s.", countryShares(a.fit.Countries))
	}
	if s.SkippedFiles > 0 {
		a.log.say("Passed over %s with no posts.", count(s.SkippedFiles, "file"))
	}
	if s.NoGeotag > 0 {
		a.log.say("Left out %s with no usable geotag.", count(s.NoGeotag, "document"))
	}
	if s.Unreadable == 0 {
		return nil
	}
	a.log.warn(count(s.Unreadable, "record") + " could not be read:")
	for _, problem := range s.Problems {
		a.log.line("  %s", problem)
	}
	if more := s.Unreadable - int64(len(s.Problems)); more > 0 {
		a.log.line("  and %s more; --rejects FILE keeps them", humanize.Comma(more))
	}
	return errUnreadable
}

// summarizeLocated is summarize for a run that leaves out no document for lack of a geotag.
func (a *app) summarizeLocated(s engine.Summary, usesGeotags bool) error {
	geotags := s.Documents - s.NoGeotag
	s.NoGeotag = 0
	err := a.summarize(s)
	if usesGeotags {
		a.log.say("Used %s.", count(geotags, "geotag"))
	}
	return err
}
