package geotag

import (
	"fmt"
	"testing"
)

func TestPoint(t *testing.T) {
	type b = []byte
	for _, c := range []struct {
		fields Fields
		want   string
	}{
		{Fields{Lat: b(" −33,9 "), Lon: b("70.6° W")}, "-33.9,-70.6"},
		{Fields{Lat: b("1e1"), Lon: b("0")}, "10,0"},
		{Fields{Lat: b("NA"), Lon: b("NA")}, "none"},
		{Fields{Lat: b("1"), Lon: b("Inf")}, "error"},
		{Fields{LonLat: b("Coordinates(latitude=1.5, longitude=2.5)")}, "1.5,2.5"},
		{Fields{LatLon: b("c(1.5, 2.5)")}, "1.5,2.5"},
		{Fields{LatLon: b("POINT(2.5 1.5)")}, "1.5,2.5"},
		{Fields{LatLon: b("{'coordinates': {'coordinates': [2.5, 1.5]}, 'place_id': 'a1'}")}, "1.5,2.5"},
		{Fields{LatLon: b("Route 66, exit 4")}, "none"},
		{Fields{Box: b("[179.9,-17,-179.7,-16.8]"), PlaceType: b("city")}, "-16.9,-179.9"},
		{Fields{Box: b("[4,45,5,46]"), PlaceType: b("city")}, "45.5,4.5"},
		{Fields{Box: b("[4,45,5,46]"), PlaceType: b("admin")}, "none"},
		{Fields{Box: b("[4,45,4.2,45.2]"), PlaceType: b("admin")}, "45.1,4.1"},
		{Fields{Box: b("[0,40,9,49]"), PlaceType: b("city")}, "none"},
	} {
		p, found, err := c.fields.Point()
		got := fmt.Sprintf("%.6g,%.6g", p.Lat, p.Lon)
		if err != nil {
			got = "error"
		} else if !found {
			got = "none"
		}
		if got != c.want {
			t.Errorf("%+v: got %s, want %s", c.fields, got, c.want)
		}
	}
}
