// Package resume keeps a folder with one output per input, so that a run can
// be stopped and repeated, or shared by several processes, without redoing work.
package resume

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"geokde/format/atomicfile"
)

// recordFolder is hidden and one level down, where readers of the outputs do not look.
const recordFolder = ".geokde"

var errNeedsFiles = errors.New("it cannot have an output in a folder; give the output a file name")

// Folder is the output folder of a run. It is safe for concurrent use.
type Folder struct {
	path        string // as given
	resolved    string // absolute, without links
	extension   string
	fingerprint string
}

// Plan is the work of a whole run, the same for each of its shards.
type Plan struct {
	Jobs    []Job    // in input order; a file that was listed twice has one
	Ignored []string // other people's files in the output folder, which were listed but are not read
	Strays  []string // outputs in the folder that no job writes; a reader of the folder would count them too
}

// Open creates the folder if need be, and clears away what killed runs left.
// Outputs end in extension. The fingerprint stands for all but the input that
// decides an output's bytes or summary: the program, the model and the flags.
func Open(path, extension, fingerprint string) (*Folder, error) {
	resolved, err := makeFolder(path)
	if err != nil {
		return nil, cannotUse(path, err)
	}
	atomicfile.Sweep(resolved)
	atomicfile.Sweep(filepath.Join(resolved, recordFolder))
	return &Folder{path, resolved, extension, fmt.Sprintf("%x", sha256.Sum256([]byte(fingerprint)))}, nil
}

func makeFolder(path string) (resolved string, err error) {
	if err := os.MkdirAll(path, 0o777); err != nil {
		return "", err
	}
	if resolved, err = realPath(path); err != nil {
		return "", err
	}
	return resolved, os.MkdirAll(filepath.Join(resolved, recordFolder), 0o777)
}

// Plan gives each input its output. named are the inputs as the user gave them,
// and files is what they expand to. Split the jobs among shards only afterwards:
// files may hold outputs, which come and go while other shards run.
func (f *Folder) Plan(named, files []string) (Plan, error) {
	var plan Plan
	enclosed := f.isInsideAny(named)
	planned := map[string]bool{}
	for _, file := range files {
		if file == "-" {
			return Plan{}, fmt.Errorf("standard input is not a file, so %w", errNeedsFiles)
		}
		resolved, err := realName(file)
		if err != nil {
			return Plan{}, err
		}
		if inner, ok := below(f.resolved, resolved); ok && isOurs(inner) {
			continue
		} else if ok && enclosed {
			plan.Ignored = append(plan.Ignored, file)
			continue
		}
		if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
			return Plan{}, fmt.Errorf("%s is not a regular file, so %w", file, errNeedsFiles)
		}
		if name := outputName(resolved) + f.extension; !planned[name] {
			planned[name] = true
			plan.Jobs = append(plan.Jobs, Job{Input: file, Output: filepath.Join(f.resolved, name), folder: f})
		}
	}
	if len(plan.Jobs) == 0 && len(files) > 0 {
		return Plan{}, errors.New("every input lies in the output folder " + f.path + "; choose a folder of its own for the outputs")
	}

	entries, err := os.ReadDir(f.resolved)
	for _, entry := range entries {
		if isOutputName(entry.Name()) && !planned[entry.Name()] {
			plan.Strays = append(plan.Strays, filepath.Join(f.resolved, entry.Name()))
		}
	}
	return plan, err
}

func (f *Folder) isInsideAny(folders []string) bool {
	for _, folder := range folders {
		if resolved, err := realPath(folder); err == nil {
			if _, ok := below(resolved, f.resolved); ok {
				return true
			}
		}
	}
	return false
}

// isOurs reports whether a path within the folder is an output or bookkeeping.
func isOurs(inner string) bool {
	dir, name := filepath.Split(inner)
	return dir == "" && (isOutputName(name) || atomicfile.IsTemp(name)) || filepath.Clean(dir) == recordFolder
}

// below returns path relative to folder, if it lies strictly inside.
func below(folder, path string) (inner string, ok bool) {
	inner, err := filepath.Rel(folder, path)
	return inner, err == nil && inner != "." && filepath.IsLocal(inner)
}

func realPath(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil || filepath.IsAbs(resolved) {
		return resolved, err
	}
	// The working folder may itself have been entered through a link.
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	return filepath.Join(here, resolved), err
}

// realName resolves a file's folder and keeps its own name, which says more than a link's target.
func realName(file string) (string, error) {
	dir, name := filepath.Split(file)
	resolved, err := realPath(dir + ".")
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", file, err)
	}
	return filepath.Join(resolved, name), nil
}
