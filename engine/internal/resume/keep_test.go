package resume

import (
	"os"
	"path/filepath"
	"testing"
)

func TestKeepHoldsBytesUntilTheirKeyChangesOrTheyAreDamaged(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "out")
	expect := func(key, offered, want string) {
		t.Helper()
		got, err := Keep(folder, "fit", key, func() ([]byte, error) { return []byte(offered), nil })
		if err != nil || string(got) != want {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
	}
	expect("a", "first", "first")
	expect("a", "second", "first")
	expect("b", "third", "third")
	if err := os.Truncate(filepath.Join(folder, recordFolder, "fit.kept"), 34); err != nil {
		t.Fatal(err)
	}
	expect("b", "", "")
	expect("b", "fifth", "")
}
