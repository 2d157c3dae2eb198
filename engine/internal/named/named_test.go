package named

import (
	"errors"
	"slices"
	"testing"

	"geokde/format"
)

func TestAListMayGrowAndChangeItsOrder(t *testing.T) {
	stored, err := Marshal([]string{"a", "b", "c"}, []float64{0.1, 0, -3})
	if err != nil || string(stored) != `{"a":0.1,"c":-3}` {
		t.Fatalf("got %s, %v", stored, err)
	}
	later := make([]float64, 4)
	if err := Unmarshal(stored, []string{"new", "c", "b", "a"}, later); err != nil || !slices.Equal(later, []float64{0, -3, 0, 0.1}) {
		t.Errorf("a later release reads %v, %v", later, err)
	}
	if err := Unmarshal(stored, []string{"a", "b"}, later); !errors.Is(err, format.ErrVersion) {
		t.Errorf("an earlier release: got %v", err)
	}
}
