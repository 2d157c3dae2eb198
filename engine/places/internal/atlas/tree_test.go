package atlas

import (
	"math/rand/v2"
	"testing"

	"geokde/engine/geo"
)

func TestBestBeatsEveryOtherSite(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	anywhere := func() geo.Point { return geo.Point{Lat: random.Float64()*170 - 85, Lon: random.Float64()*360 - 180} }
	sites := make([]Site, 200)
	for i := range sites {
		sites[i] = Site{Point: anywhere(), Weight: uint16(1 + random.IntN(5000)), Label: uint32(i)}
	}
	tree := AppendTree(nil, append([]Site(nil), sites...))
	for range 200 {
		p := anywhere()
		best, _ := tree.Best(p)
		for _, rival := range sites {
			if winner, _ := AppendTree(nil, []Site{sites[best], rival}).Best(p); winner != best {
				t.Fatalf("at %v, site %d beats site %d", p, winner, best)
			}
		}
	}
}

func TestBestLooksAcrossTheDateLine(t *testing.T) {
	across := geo.Point{Lat: 60, Lon: -179.5}
	tree := AppendTree(nil, []Site{{geo.Point{Lat: 60, Lon: 178}, 1, 1}, {across, 1, 2}})
	p := geo.Point{Lat: 60, Lon: 179.5}
	if label, km := tree.Best(p); label != 2 || km < 0.99*geo.Km(p, across) || km > 1.01*geo.Km(p, across) {
		t.Errorf("got site %d at %v km", label, km)
	}
}
