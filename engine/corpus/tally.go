package corpus

import (
	"errors"
	"fmt"

	"geokde/engine/corpus/internal/unpack"
)

const (
	// maxFileWarnings keeps an archive full of pictures from flooding the log.
	maxFileWarnings = 5
	// After this many documents, a field that none had is worth a warning.
	documentsBeforeDoubt = 10_000
)

// tally takes in batches in input order, and reports on them.
type tally struct {
	plan       *plan
	files      *unpack.Files
	totalBytes int64
	summary    Summary
	seen       []bool

	firstRefusal, firstForeign, firstTextless error
	fileWarnings                              int
	noted                                     [noteCount]bool
	ofFile                                    evidence
}

func newTally(p *plan, files *unpack.Files) *tally {
	t := &tally{plan: p, files: files, seen: make([]bool, len(p.fields))}
	if p.Progress != nil {
		t.totalBytes = files.Size()
	}
	return t
}

func (t *tally) add(b *batch) error {
	if b.refusal != nil {
		t.refuse(b)
	}
	if b.evidence.textless > 0 && t.firstTextless == nil {
		t.firstTextless = fmt.Errorf("%s: %w", b.source.name, b.evidence.noText)
	}
	if b.warning != "" {
		t.warnOfFile(b.source.name + ": " + b.warning)
	}
	for n, text := range b.notes {
		if text != "" && !t.noted[n] {
			t.noted[n] = true
			t.warn(b.source.name + ": " + text)
		}
	}
	for r, seen := range b.seen {
		t.seen[r] = t.seen[r] || seen
	}
	before := t.summary.Documents
	b.summary.Records = b.summary.Documents + b.summary.Skipped.Total() + b.summary.Unreadable
	t.summary.Add(b.summary)
	if before < documentsBeforeDoubt && t.summary.Documents >= documentsBeforeDoubt && !b.chunk.Last {
		if err := t.lacking(); err != nil {
			t.warn("so far, " + err.Error())
		}
	}
	if len(b.rejects) > 0 {
		if _, err := t.plan.Rejects.Write(b.rejects); err != nil {
			return fmt.Errorf("cannot write the rejected records: %w", err)
		}
	}
	if t.plan.Progress != nil {
		t.plan.Progress(Progress{Bytes: t.files.Done(), TotalBytes: t.totalBytes, Documents: t.summary.Documents})
	}
	return t.checkOrder(b)
}

// checkOrder ends the run at the end of a file whose coordinates may all be the wrong way round.
func (t *tally) checkOrder(b *batch) error {
	e := &t.ofFile
	e.unordered, e.upright, e.swapped = e.unordered+b.evidence.unordered, e.upright+b.evidence.upright, e.swapped+b.evidence.swapped
	if b.chunk.Last && e.orderUnknown() {
		return fmt.Errorf("%s: %w", b.source.name, errUnordered)
	} else if b.chunk.Last {
		*e = evidence{}
	}
	return nil
}

func (t *tally) refuse(b *batch) {
	err := fmt.Errorf("%s: %w", b.source.name, b.refusal)
	first := &t.firstRefusal
	if errors.As(err, new(foreignError)) {
		first = &t.firstForeign
		b.summary.SkippedFiles++
		if b.source.several && !errors.Is(err, errCompanion) {
			t.warnOfFile("skipped " + err.Error())
		}
	} else {
		b.summary.Unreadable++
		b.summary.Problems = append(b.summary.Problems, Problem{File: b.source.name, Reason: b.refusal.Error()})
	}
	if *first == nil {
		*first = err
	}
}

func (t *tally) warnOfFile(message string) {
	switch t.fileWarnings++; {
	case t.fileWarnings <= maxFileWarnings:
		t.warn(message)
	case t.fileWarnings == maxFileWarnings+1:
		t.warn("more files are skipped or read as plain text; they are not listed")
	}
}

func (t *tally) warn(message string) {
	if t.plan.Warn != nil {
		t.plan.Warn(message)
	}
}

// lacking covers what a header cannot tell: JSON has none, and a column of authors may be empty.
func (t *tally) lacking() error {
	return t.plan.lacking("field", func(r role) bool { return t.seen[r] })
}

// verdict returns the error of a run that has read everything.
func (t *tally) verdict() error {
	var err error
	switch {
	case t.summary.Documents > 0:
		if err = t.lacking(); err != nil && t.plan.Several {
			t.warn(err.Error())
		}
	case t.firstTextless != nil:
		err = t.firstTextless
	case t.summary.Files > 0:
		if t.summary.Skipped.Notices > 0 && t.summary.Unreadable == 0 {
			t.warn("the input holds notices but no posts; if the text is in a field of your own, name it with --text-field")
		}
	case t.firstRefusal != nil:
		err = t.firstRefusal
	default:
		err = t.firstForeign
	}
	if t.plan.Several {
		return nil
	}
	return err
}
