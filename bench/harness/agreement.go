package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"geokde/engine/geo"
)

// agreementWithGeoloc compares with geoloc's stored answers, which are midpoints for the first test documents.
func agreementWithGeoloc(l *lab) {
	if l.data == "" {
		return
	}
	l.table("Model", "Documents", "Same cell")
	geotextCounts := paperModel("geotext", "5", "0", "5")
	for _, row := range []struct {
		name, answers, classifier string
		model                     model
	}{
		{"`geotext`, Naive Bayes with KDE", "geotext-nb-kde", "nb", geotextPaper},
		{"`geotext`, Kullback-Leibler with KDE", "geotext-kl-kde", "kl", geotextPaper},
		{"`geotext`, Naive Bayes", "geotext-nb", "nb", geotextCounts},
		{"`geotext`, Kullback-Leibler", "geotext-kl", "kl", geotextCounts},
		{"`stream`, Naive Bayes with KDE", "stream-nb-kde", "nb", paperModel("stream", "1", "3", "2")},
		{"`stream`, Kullback-Leibler with KDE", "stream-kl-kde", "kl", paperModel("stream", "2", "3", "2")},
	} {
		l.row(row.name, func() []string {
			theirs, err := os.ReadFile(filepath.Join(l.data, "geoloc", "expected", row.answers+".txt"))
			l.check(err)
			ours := l.output(l.locate(row.model, l.corpus(row.model.corpus+"-test"), "--classifier", row.classifier, "--point", "midpoint", "--output-format", "jsonl"))
			same, known, err := sameCells(ours, string(theirs))
			l.check(err)
			return []string{whole(known), percent(float64(same) / float64(known))}
		})
	}
}

// sameCells compares geokde's JSON Lines with geoloc's lines of lat,lon.
func sameCells(ours, theirs string) (same, known int, err error) {
	rows := json.NewDecoder(strings.NewReader(ours))
	for answer := range strings.FieldsSeq(theirs) {
		var want geo.Point
		var got struct {
			geo.Point
			Words int
		}
		if _, err := fmt.Sscanf(answer, "%g,%g", &want.Lat, &want.Lon); err != nil {
			return 0, 0, fmt.Errorf("geoloc's answer %q: %w", answer, err)
		}
		if err := rows.Decode(&got); err != nil {
			return 0, 0, fmt.Errorf("geokde's answers: %w", err)
		}
		if got.Words > 0 {
			if known++; got.Point == want {
				same++
			}
		}
	}
	return same, known, nil
}
