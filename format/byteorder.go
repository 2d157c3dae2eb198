//go:build mips || mips64 || ppc64 || s390x

package format

// Columns are used in place, so a big-endian CPU would misread them: refuse to build.
var _ int = "geokde needs a little-endian CPU"
