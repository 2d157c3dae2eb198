package profile

import "testing"

func TestFindTownKnowsForeignNames(t *testing.T) {
	for name, want := range map[string]string{
		"Paris, TX": "Paris", "Londres": "London", "Londres, UK": "London", "München": "Munich", "Хьюстон": "Houston",
		"Paris, JP": "", "France": "", "Qqq Paris": "", "100,20": "",
	} {
		if spot, err := FindTown(name); spot.Place != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q and %v, want %q", name, spot.Place, err, want)
		}
	}
}
