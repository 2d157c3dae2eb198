//go:build !amd64 || purego

package marks

func byteBlocks(_ Set, _ []byte, _, _, _ byte) int { return 0 }

func jsonBlocks(Set, []byte) int { return 0 }
