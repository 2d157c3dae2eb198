package synthetic

import (
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// Section is a named part of a model file.
type Section struct {
	Name string
	Data []byte
}

// ModelFile wraps any sections in sound offsets and checksums. It follows docs/format.md, and not package format.
func ModelFile(version int, sections []Section) []byte {
	put := binary.LittleEndian.AppendUint64
	file := put([]byte("\x89GEOKDE\n"), uint64(version))
	var contents []byte
	for _, s := range sections {
		file = append(file, make([]byte, -len(file)&63)...)
		contents = append(append(contents, s.Name...), make([]byte, 24-len(s.Name))...)
		contents = put(put(contents, uint64(len(file))), uint64(len(s.Data)))
		file = append(file, s.Data...)
	}
	contents = put(put(contents, uint64(len(file))), uint64(len(sections)))
	for page := range slices.Chunk(file, 16<<10) {
		file = put(file, xxhash.Sum64(page))
	}
	return put(append(file, contents...), xxhash.Sum64(contents))
}
