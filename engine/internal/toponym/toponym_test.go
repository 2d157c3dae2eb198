package toponym

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"geokde/engine/geo"
	"geokde/engine/internal/synthetic"
	"geokde/engine/internal/token"
	"geokde/engine/places/profile"
	"geokde/format"
)

func newReader(t *testing.T) (*Reader, *format.Model) {
	t.Helper()
	model := synthetic.Handmade(t, format.Recipe{Gazetteer: profile.Version})
	g, err := Open(model)
	if err != nil {
		t.Fatal(err)
	}
	return g.NewReader(), model
}

func TestAProfileBecomesObservationsInItsCells(t *testing.T) {
	r, _ := newReader(t)
	for location, want := range map[string]struct {
		class token.Class
		main  uint32
		sites []uint32 // if the place is not ambiguous
	}{
		"Paris":        {token.HomeTown, synthetic.Paris, nil},
		"Paris, TX":    {token.HomeTown, synthetic.ParisTexas, nil},
		"Bradford, UK": {token.HomeTown, synthetic.Leeds, []uint32{synthetic.Leeds}}, // the nearest cell of its region
		"Scotland":     {token.HomeRegion, synthetic.Glasgow, []uint32{synthetic.Edinburgh, synthetic.Glasgow}},
		"France":       {token.HomeCountry, synthetic.Paris, []uint32{synthetic.Paris, synthetic.Lyon, synthetic.Versailles}},
	} {
		home := r.Read([]byte(location))
		if home == nil {
			t.Fatalf("%q is not read", location)
		}
		o := home.Observations()
		if token.Class(o.Class) != want.class || mainSlot(o) != want.main || want.sites != nil && !slices.Equal(o.Sites, want.sites) || home.Sure < 0.5 {
			t.Errorf("%q: class %d at %v with %v, sure %g", location, o.Class, o.Sites, o.Counts, home.Sure)
		}
		if town, _, _ := strings.Cut(location, ","); want.class == token.HomeTown && (home.Towns[0].Place != town || home.Towns[0].Slot != want.main) {
			t.Errorf("%q names %+v", location, home.Towns[0])
		}
	}
	// No place; a country without cells; a region without; and a town too far from its region's.
	for _, location := range []string{"", "qqq zzz", "Tokyo, Japan", "Marseille, France", "El Paso, TX"} {
		if home := r.Read([]byte(location)); home != nil {
			t.Errorf("%q gives %+v", location, home.Likeliest())
		}
	}
}

func TestACountrysShareOfEachCellFollowsItsDocumentsDamped(t *testing.T) {
	r, _ := newReader(t)
	if o := r.Read([]byte("France")).Observations(); math.Abs(float64(o.Counts[0])/float64(o.Counts[1])-math.Pow(200.0/50, 0.75)) > 0.01 {
		t.Errorf("got %v", o.Counts)
	}
}

func TestProfilesThatSayTheSameShareAHome(t *testing.T) {
	r, _ := newReader(t)
	houston, france := r.Read([]byte("Houston, TX")), r.Read([]byte("France"))
	if other := r.gazetteer.NewReader().Read([]byte("houston,tx")); other != houston {
		t.Errorf("got %+v and %+v", houston, other)
	}
	if Surer(houston, france) != Surer(france, houston) || Surer(nil, france) != france || Surer(france, nil) != france {
		t.Error("the choice between two homes depends on their order")
	}
}

func TestANoteKeepsSurenessAndTheTown(t *testing.T) {
	_, model := newReader(t)
	o := synthetic.Word{Counts: map[uint32]uint32{synthetic.London: 1, synthetic.Leeds: 9}}.Observations()
	bradford, tokyo := geo.Point{Lat: 53.7939, Lon: -1.7521}, geo.Point{Lat: 35.7, Lon: 139.7}
	for _, sure := range []float64{0, 0.04, 0.5, 0.73, 0.95, 1} {
		plain := NewNote(sure, sure > 0.6)
		note := plain.WithTown(bradford, o, &model.Cells)
		if plain == 0 || math.Abs(note.Sure()-sure) > 0.065 || note.Sure() != plain.Sure() || note.Qualified() != (sure > 0.6) {
			t.Errorf("%g came back as %g, qualified %v", sure, note.Sure(), note.Qualified())
		}
		if o.Note = uint32(note); TownOf(o, &model.Cells).Place != "Bradford" || TownOf(o, &model.Cells).Slot != synthetic.Leeds {
			t.Errorf("got %+v", TownOf(o, &model.Cells))
		}
		if o.Note = uint32(plain.WithTown(tokyo, o, &model.Cells)); TownOf(o, &model.Cells) != nil {
			t.Errorf("a town out of reach came back as %+v", TownOf(o, &model.Cells))
		}
	}
}

func TestOpenRefusesWhatItCannotRead(t *testing.T) {
	if g, err := Open(synthetic.Handmade(t, format.Recipe{})); g != nil || err != nil {
		t.Errorf("without a gazetteer: %v, %v", g, err)
	}
	if _, err := Open(synthetic.Handmade(t, format.Recipe{Gazetteer: "profiles-99"})); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("a later gazetteer: %v", err)
	}
	_, model := newReader(t)
	model.Cells.Region = nil
	if _, err := Open(model); !errors.Is(err, format.ErrDamaged) {
		t.Errorf("without regions: %v", err)
	}
}
