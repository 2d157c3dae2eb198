package engine

import (
	"geokde/engine/corpus"
	"geokde/format/atomicfile"
)

// KeepRejects runs work on in, and saves the records that it cannot read to a file, in
// input order. The file replaces an earlier one only if work succeeds, and never an input.
func KeepRejects(in Input, path string, work func(Input) error) error {
	if err := corpus.CheckOutput(path, in.Paths...); err != nil {
		return err
	}
	out, err := atomicfile.Create(path)
	if err != nil {
		return err
	}
	defer out.Discard()
	in.Rejects = out
	if err := work(in); err != nil {
		return err
	}
	return out.Commit()
}
