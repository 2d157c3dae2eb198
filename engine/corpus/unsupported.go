package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"geokde/format"
)

const isModelReason = "it is a model, not posts; give a model with -m"

// RefuseModels returns an error if one of the paths is a model. Read merely skips a model among other
// files, since a folder of posts may hold one.
func RefuseModels(paths []string) error {
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		var head [8]byte
		if file, err := os.Open(path); err == nil {
			_, _ = io.ReadFull(file, head[:])
			_ = file.Close()
		}
		if format.IsModel(head[:]) {
			return fmt.Errorf("%s: %s", path, isModelReason)
		}
	}
	return nil
}

// unsupported names a sound file of a kind that is not read, by its first bytes. It returns nil for any other.
func unsupported(head []byte) error {
	if format.IsModel(head) || bytes.HasPrefix(head, []byte("#LONGRANULARITY#")) { // the latter is the paper's program's
		return foreignError(isModelReason)
	}
	const unpack, export = "unpack it first", "export the posts as CSV, JSON or Parquet"
	for _, kind := range [...]struct{ magic, name, remedy string }{
		{"7z\xbc\xaf\x27\x1c", "7-Zip archives", unpack},
		{"Rar!\x1a\x07", "RAR archives", unpack},
		{"\x04\x22\x4d\x18", "LZ4 files", unpack},
		{"\x5d\x00\x00\x80\x00", "LZMA files", unpack},
		{"LZIP\x01", "lzip files", unpack},
		{"\x89LZO\x00", "LZO files", unpack},
		{"PK\x07\x08PK", "zip archives in several parts", unpack},
		{"\x1f\x9d", "files of Unix compress", unpack},
		{"\xff\x06\x00\x00sNaPpY", "Snappy files", unpack},
		{"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old (.xls) and encrypted Office files", "save the sheet as .xlsx without a password, or as CSV UTF-8"},
		{"PARE\x15", "encrypted Parquet files", "decrypt it first"},
		{"SQLite format 3\x00", "SQLite databases", export},
		{"ARROW1\x00", "Arrow and Feather files", export},
		{"FEA1\x00", "Arrow and Feather files", export},
		{"Obj\x01", "Avro files", export},
		{"\x89HDF\r\n", "HDF5 files", export},
		{"X\n\x00\x00\x00", "R's data files", export},
		{"RDX2\nX\n", "R's data files", export},
		{"RDX3\nX\n", "R's data files", export},
		{"$FL2@(#)", "SPSS files", export},
		{"<stata_dta>", "Stata files", export},
		{"\x80\x03", "Python pickles", export},
		{"\x80\x04\x95", "Python pickles", export},
		{"\x80\x05\x95", "Python pickles", export},
	} {
		if bytes.HasPrefix(head, []byte(kind.magic)) {
			return errors.New(kind.name + " are not supported; " + kind.remedy)
		}
	}
	return nil
}
