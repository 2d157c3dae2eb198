package format

import "bytes"

// IsModel reports whether a file that starts with head is a model, of any version.
func IsModel(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }
