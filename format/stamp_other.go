//go:build !linux

package format

import "os"

func stampOf(file *os.File) (stamp, error) { return portableStampOf(file) }
