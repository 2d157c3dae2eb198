package engine_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"geokde/engine"
	"geokde/engine/corpus"
	"geokde/engine/output"
)

// exampleInput reads a string. For files and folders, set Paths instead.
func exampleInput(text string) engine.Input {
	return engine.Input{Options: corpus.Options{Stdin: strings.NewReader(text)}}
}

const examplePosts = `lat,lon,text
59.91,10.75,a swim in the fjord
59.91,10.75,snow on the fjord
-12.05,-77.04,ceviche by the sea
-1.29,36.82,stuck in a matatu
`

// exampleModel trains a tiny model and opens it.
func exampleModel() (model *engine.Model, cleanUp func()) {
	folder, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	path := filepath.Join(folder, "tiny.geokde")
	options := engine.TrainOptions{Paper: &engine.PaperParameters{Alpha: 1, Beta: 0.01, Threshold: 1}}
	if _, err := engine.Train(context.Background(), exampleInput(examplePosts), path, options); err != nil {
		log.Fatal(err)
	}
	if model, err = engine.Open(path, engine.Options{}); err != nil {
		log.Fatal(err)
	}
	return model, func() { _ = errors.Join(model.Close(), os.RemoveAll(folder)) }
}

func ExampleTrain() {
	folder, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)

	trained, err := engine.Train(context.Background(), exampleInput(examplePosts), filepath.Join(folder, "my.geokde"), engine.TrainOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(trained.Info.Method, "model from", trained.Info.Documents, "documents")
	// Output: adaptive model from 4 documents
}

func ExampleModel_Locate() {
	model, cleanUp := exampleModel()
	defer cleanUp()

	e, err := model.Locate(engine.Post{Text: "Ceviche for lunch"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%t %.2f %.2f %s %s\n", e.Placed, e.Lat, e.Lon, e.Place, e.Country)
	// Output: true -12.05 -77.04 Lima PE
}

func ExampleModel_LocateEach() {
	model, cleanUp := exampleModel()
	defer cleanUp()

	in := exampleInput(`{"id":17,"text":"fjord"} {"id":18,"text":"unheard of"}`)
	summary, err := model.LocateEach(context.Background(), in, func(doc *engine.Document, e *engine.Estimate) error {
		if e.Placed {
			fmt.Printf("%s is from %s\n", doc.ID, e.Place)
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(summary.Documents, "documents,", summary.Unreadable, "unreadable")
	// Output:
	// 17 is from Oslo
	// 2 documents, 0 unreadable
}

func ExampleModel_LocateTo() {
	model, cleanUp := exampleModel()
	defer cleanUp()

	_, err := model.LocateTo(context.Background(), exampleInput("matatu\n"), os.Stdout, engine.WriteOptions{Format: output.CSV})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// id,lat,lon,confidence,radius_km,words,place,country,retweet,region,country_confidence,region_confidence,place_confidence
	// 1,-1.2900,36.8200,,,1,Nairobi,KE,false,Nairobi County,,,
}

func ExampleModel_Evaluate() {
	model, cleanUp := exampleModel()
	defer cleanUp()

	report, _, err := model.Evaluate(context.Background(), exampleInput("lat,lon,text\n59.9,10.7,fjord\n-1.3,36.8,matatu\n"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("within 161 km: %.1f, baseline: %.1f\n", report.Within161, report.Baseline.Within161)
	// Output: within 161 km: 1.0, baseline: 0.5
}

func ExampleModel_Close() {
	model, cleanUp := exampleModel()
	defer cleanUp()

	if err := model.Close(); err != nil {
		log.Fatal(err)
	}
	_, err := model.Locate(engine.Post{Text: "fjord"})
	fmt.Println(errors.Is(err, engine.ErrClosed))
	// Output: true
}

func ExampleStarter() {
	model, err := engine.Starter(engine.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = model.Close() }()

	e, err := model.Locate(engine.Post{Text: "no mames, qué calor hace hoy wey"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(e.Country)
	// Output: MX
}
