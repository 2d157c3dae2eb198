package corpus

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"geokde/format/atomicfile"
)

// ReadsStdin reports whether standard input is among the inputs.
func ReadsStdin(paths []string) bool { return len(paths) == 0 || slices.Contains(paths, Stdin) }

// CheckOutput refuses an output that would take the place of one of the others, by any name or link.
// They are files, which need not exist yet, or folders. "-" is standard output, and among the others standard input.
func CheckOutput(path string, others ...string) error {
	for _, other := range others {
		files, err := List([]string{other})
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
