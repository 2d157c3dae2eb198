package engine

import (
	"fmt"
	"os"
	"path/filepath"

	"geokde/engine/corpus"
	"geokde/format/atomicfile"
)

// KeepRejects runs work on in, and saves the records that it cannot read to a file, in
// input order. The file replaces an earlier one only if work succeeds, and never an input.
func KeepRejects(in Input, path string, work func(Input) error) error {
	if err := CheckOutput(path, in.Paths...); err != nil {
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

// CheckOutput refuses an output that would take the place of one of the others, by any name or link.
// They are files, which need not exist yet, or folders. "-" is standard output, and among the others standard input.
func CheckOutput(path string, others ...string) error {
	for _, other := range others {
		files, err := corpus.List([]string{other})
		if err == nil {
			err = atomicfile.CheckDistinct(path, files...)
		} else if err = nil; sameName(path, other) {
			err = fmt.Errorf("%s is named twice; give each output a name of its own", path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func sameName(a, b string) bool {
	folderA, nameA := filepath.Split(a)
	folderB, nameB := filepath.Split(b)
	infoA, errA := os.Stat(folderA + ".")
	infoB, errB := os.Stat(folderB + ".")
	return nameA == nameB && errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
