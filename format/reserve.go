package format

import "github.com/edsrzf/mmap-go"

// Reserve maps zeroed memory that costs nothing until it is touched, and that the garbage collector does not count.
func Reserve(bytes int) (memory []byte, release func() error, err error) {
	mapped, err := mmap.MapRegion(nil, bytes, mmap.COPY, mmap.ANON, 0)
	if err != nil {
		return nil, nil, err
	}
	adviseHugePages(mapped)
	return mapped, mapped.Unmap, nil
}
