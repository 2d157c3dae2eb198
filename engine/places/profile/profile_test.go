package profile

import (
	"cmp"
	"math"
	"strings"
	"testing"

	"geokde/engine/geo"
	"geokde/engine/places"
	"geokde/engine/places/internal/fold"
)

// label is a place's region or country, and its town or else its level.
func label(p Place) string {
	if p.Level == Town {
		return cmp.Or(p.Region.Code(), p.Country) + " " + p.Town.Name()
	}
	return cmp.Or(p.Region.Code(), p.Country) + " " + p.Level.String()
}

var written = map[string]string{
	"Laredo, TX": "US-TX Laredo", "portland maine": "US-ME Portland", "AthensGA": "US-GA Athens", "Gary, IN": "US-IN Gary",
	"Nagpur, IN": "IN-MH Nagpur", "Toronto, CA": "CA-ON Toronto", "Ontario, CA": "US-CA Ontario", "London, Ont.": "CA-ON London",
	"Valencia, España": "ES-VC Valencia", "Saint Louis": "US-MO St. Louis", "Ft. Worth": "US-TX Fort Worth", "N.Y.C.": "US-NY New York City",
	"Kansas City, KS": "US-KS Kansas City", "Santos - SP": "BR-SP Santos", "Niedersachsen, Goslar": "DE-NI Goslar", "Ponce, PR, USA": "PR Ponce",
	"wroclaw": "PL-02 Wrocław", "ISTANBUL": "TR-34 Istanbul", "Muenchen": "DE-BY Munich", "𝓢𝓮𝓪𝓽𝓽𝓵𝓮": "US-WA Seattle", "ᴄʜɪᴄᴀɢᴏ": "US-IL Chicago",
	"Харків": "UA-63 Kharkiv", "جده": "SA-02 Jeddah", "長野県松本市": "JP-20 Matsumoto", "札幌在住": "JP-01 Sapporo", "대한민국 부산": "KR-26 Busan",
	"H-Town": "US-TX Houston", "Jozi": "ZA-GP Johannesburg", "cdmx": "MX-CMX Mexico City", "Bombay": "IN-MH Mumbai", "305": "US-FL Miami",
	"Vododara, India": "IN-GJ Vadodara", "Ciudad Autónoma de Buenos Aire": "AR-C Buenos Aires", "living in Denver for now": "US-CO Denver",
	"Fonseca, Niterói": "BR-RJ Niterói", "Antioch, Tennessee": "US-TN region", "Nowhereville, Ohio": "US-OH region",
	"Vacherie, LA": "US-LA region", "Qatif": "SA-04 Al Qaţīf", "Iowa": "US-IA region", "Washington, USA": "US-WA region", "Georgia, USA": "US-GA region", "Tamilnadu": "IN-TN region", "埼玉県": "JP-11 region",
	"Bay Area": "US-CA area", "Cook County, IL": "US-IL area", "Kent, UK": "GB-ENG area", "New England": "US area", "関西": "JP area",
	"México": "MX country", "Panama": "PA country", "Deutschland": "DE country", "Estados Unidos": "US country", "U.K.": "GB country", "ประเทศไทย": "TH country", "🇳🇴": "NO country",
	"🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f": "GB-SCT region",
	"iPhone: 39.74,-104.99": "US-CO Denver", "33.87° S, 151.21° E": "AU-NSW Sydney", `48°51'24"N 2°21'03"E`: "FR-IDF Paris",
}

func TestReadsWhatPeopleWrite(t *testing.T) {
	var r Reader
	for text, want := range written {
		got := r.Read([]byte(text))
		if got.Sure < 0.5 {
			t.Errorf("%s: only %.2f sure", text, got.Sure)
		} else if label(got.Places[0]) != want {
			t.Errorf("%s: got %s, want %s", text, label(got.Places[0]), want)
		}
	}
}

func TestJokesStayUnsure(t *testing.T) {
	var r Reader
	for text := range strings.SplitSeq("|Earth|Jupiter|she/her|Hell|home|everywhere|Paradise|Middle Earth|in your heart|en mi casa|c'est la vie|"+
		"Hogwarts|https://example.com/paris|@london|0.000,0.000|127.0.0.1|12.05.2019|North America|布団の中|NA|\xff\xfe", "|") {
		if got := r.Read([]byte(text)); got.Sure > 0.3 {
			t.Errorf("%q is %s at %.2f", text, label(got.Places[0]), got.Sure)
		}
	}
}

func TestSecondPlacesAreNotAlternatives(t *testing.T) {
	var r Reader
	two := r.Read([]byte("Lagos ✈️ Houston"))
	if p := two.Places; label(p[0]) != "NG-LA Lagos" || label(p[1]) != "US-TX Houston" || p[1].Alternative || two.Qualified || two.Explained != 1 {
		t.Errorf("got %+v", two)
	}
	one := r.Read([]byte("Hyderabad"))
	if p := one.Places; p[0].Country != "IN" || p[0].Alternative || p[1].Country != "PK" || !p[1].Alternative {
		t.Errorf("got %+v", one)
	}
	if held := r.Read([]byte("Hyderabad, Sindh")); !held.Qualified || held.Places[0].Country != "PK" {
		t.Errorf("got %+v", held)
	}
}

func TestTownsLandInTheirRegion(t *testing.T) {
	towns, namesakes := places.Largest(0), map[[2]string]int{}
	holders := func(id places.TownID) [2]string {
		return [2]string{id.Region().Name(), places.CountryName(id.Region().Country())}
	}
	for _, id := range towns {
		for _, holder := range holders(id) {
			namesakes[[2]string{fold.String(id.Name()), holder}]++
		}
	}
	var r Reader
	var tried, right [2]float64
	for _, id := range places.Largest(15_000) {
		for i, holder := range holders(id) {
			if holder == "" || namesakes[[2]string{fold.String(id.Name()), holder}] > 1 {
				continue
			}
			tried[i]++
			if got := r.Read([]byte(id.Name() + ", " + holder)); got.Sure > 0.5 && got.Places[0].Region == id.Region() {
				right[i]++
			} else {
				t.Logf("%s, %s", id.Name(), holder)
			}
		}
	}
	if state, country := right[0]/tried[0], right[1]/tried[1]; min(state, country) < 0.99 {
		t.Errorf("with the region, %.4f are right; with the country, %.4f", state, country)
	}
}

func TestReadDoesNotAllocate(t *testing.T) {
	var r Reader
	for text := range written {
		b := []byte(text)
		if n := testing.AllocsPerRun(3, func() { r.Read(b) }); n != 0 {
			t.Errorf("%s: %v allocations", text, n)
		}
	}
}

func FuzzRead(f *testing.F) {
	for text := range written {
		f.Add([]byte(text))
	}
	f.Add([]byte(strings.Repeat("San José, ", 50)))
	f.Add([]byte(strings.Repeat("東京", 50)))
	f.Fuzz(func(t *testing.T, text []byte) {
		got := new(Reader).Read(text)
		sum := 0.0
		for _, p := range got.Places {
			sum += float64(p.Share)
			if !p.Point.Valid() || p.Point == (geo.Point{}) || p.RadiusKm <= 0 || (p.Level == Town) != (p.Town != places.NoTown) {
				t.Errorf("got %+v", p)
			}
		}
		if len(got.Places) > MaxPlaces || len(got.Places) > 0 && !(math.Abs(sum-1) < 1e-4 && got.Sure > 0 && got.Sure < 1 && got.Explained <= 1) {
			t.Errorf("got %+v", got)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	var r Reader
	var texts [][]byte
	for text := range written {
		texts = append(texts, []byte(text))
	}
	for i := 0; b.Loop(); i++ {
		r.Read(texts[i%len(texts)])
	}
}
