package corpus

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// foreignError says why a file is taken to hold no posts. Among other files, it is skipped.
type foreignError string

func (e foreignError) Error() string { return string(e) }

func baseName(name string) string { return strings.ToLower(path.Base(filepath.ToSlash(name))) }

// extension returns the extension of name, under those of its compression.
func extension(name string) string {
	for name = baseName(name); ; {
		switch ext := path.Ext(name); ext {
		case ".gz", ".bz2", ".zst", ".zstd", ".xz":
			name = strings.TrimSuffix(name, ext)
		default:
			return ext
		}
	}
}

func isAmong(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

// promisesData reports whether a file of this name is a loss if it cannot be read.
func promisesData(name string) bool {
	return isAmong(path.Ext(baseName(name)), ".json .jsonl .ndjson .csv .tsv .tab .txt .parquet .gz .bz2 .zst .zstd .xz "+
		".tar .tgz .zip .7z .rar .lz4 .br .xls .xlsx .xlsb .ods .rds .bson .sqlite .feather .arrow .pkl")
}

// mayBePlainText reports whether a file of this name, among others, is read as one document a line.
func mayBePlainText(name string) bool {
	ext := extension(name)
	return ext == ".txt" || ext == ".text" || strings.Trim(ext, ".0123456789") == ""
}

// isHousekeeping recognizes the files that accompany a data set.
func isHousekeeping(name string) bool {
	stem, ext, _ := strings.Cut(baseName(name), ".")
	return isAmong(stem, "readme license licence copying changelog citation notice makefile md5sums sha1sums sha256sums _success") &&
		(ext == "" || isAmong(ext, "txt md rst"))
}
