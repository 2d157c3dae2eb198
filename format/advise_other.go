//go:build !linux

package format

func adviseHugePages([]byte) {}
