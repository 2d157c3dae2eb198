package post

import "testing"

func TestMissing(t *testing.T) {
	for _, value := range []string{"", "  ", "NA", " NA\t", "None", "nan", "NaN", "NULL", `\N`, "[deleted]", "[removed]        "} {
		if !Missing([]byte(value)) {
			t.Errorf("%q is taken for a value", value)
		}
	}
	for _, value := range []string{"na", "Nan", "0", "NA, USA", "None of your business", "[deleted] again"} {
		if Missing([]byte(value)) {
			t.Errorf("%q is taken for no value", value)
		}
	}
}
