package engine_test

import (
	"os"
	"os/exec"
	"regexp"
	"testing"
)

// The arm64 compiler fuses x*y+z unless the product is converted, and the result then differs from amd64's in its last bit.
func TestNoArithmeticIsFused(t *testing.T) {
	compile := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-S",
		"geokde/kernels", "geokde/format", "geokde/engine/geo", "geokde/engine/internal/...", "geokde/engine/corpus/internal/geotag")
	compile.Env = append(os.Environ(), "GOARCH=arm64")
	listing, err := compile.CombinedOutput()
	if err != nil || !regexp.MustCompile(`\tFMULD\t`).Match(listing) {
		t.Fatalf("no listing: %v\n%.1000s", err, listing)
	}
	for _, fused := range regexp.MustCompile(`\(\S+\)\tFN?M(ADD|SUB)[SD]\t`).FindAll(listing, -1) {
		t.Errorf("%s: write float64(x*y) + z", fused)
	}
}
