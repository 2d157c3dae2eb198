package profile

import (
	"strings"

	"geokde/engine/geo"
	"geokde/engine/places"
)

// FindTown is places.Find with the foreign names that profiles use too, such as "Londres".
func FindTown(name string) (geo.Spot, error) {
	spot, err := places.Find(name)
	if err == nil {
		return spot, nil
	}
	var r Reader
	read := r.Read([]byte(name))
	for _, p := range read.Places {
		if p.Level == Town && (read.Qualified || !strings.ContainsAny(strings.TrimSpace(name), ", ")) {
			return places.DescribeTown(p.Town), nil
		}
	}
	return spot, err
}
