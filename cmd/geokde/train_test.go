package main

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"geokde/engine"
)

func decoded[T any](t *testing.T, text string) (value T) {
	t.Helper()
	noError(t, json.Unmarshal([]byte(text), &value))
	return value
}

func TestPaperFlagsReachTheModel(t *testing.T) {
	enterWorkspace(t)
	putFile(t, "more.tsv", townPosts(1, 300)+"u1\t\t\tno geotag\n")
	got := expectExit(t, exitOK, "train more.tsv -o p.geokde --method paper --grid 2 --sigma 0 --alpha 2 --beta 0.5 --threshold 50 "+
		"--kernels on-demand --text-only --note made-up")
	expectText(t, got.stderr, "301 documents", "1 document with no usable geotag", "Wrote p.geokde")
	info := decoded[engine.Info](t, expectExit(t, exitOK, "inspect p.geokde --json").stdout)
	if *info.Paper != (engine.PaperParameters{Alpha: 2, Beta: 0.5, Threshold: 50}) ||
		info.Grid != 2 || info.Words != 4 || info.Kernels != engine.OnDemand || info.Note != "made-up" {
		t.Errorf("got %+v with %+v", info, info.Paper)
	}
	expectText(t, expectExit(t, exitOK, "inspect p.geokde").stdout, "no: it may hold", "made-up")
}

func TestTheDefaultModelTellsItsUncertainty(t *testing.T) {
	enterWorkspace(t)
	expectText(t, expectExit(t, exitOK, "train posts.tsv -o a.geokde --near-km 50 --shareable").stderr, "adaptive", "held-out authors: mean", "within 50 km")
	expectText(t, expectExit(t, exitOK, "inspect a.geokde").stdout, "yes: it holds only aggregate figures")
	expectText(t, expectExit(t, exitOK, "eval posts.tsv -m a.geokde").stdout, "Calibration error", "radius coverage", "share kept", "within 50 km")
	rows := expectExitWith(t, exitOK, "ceviche\n", "locate -m a.geokde --top 2").stdout
	if got := columnOf(t, rows, "top1_country"); got[0] != "PE" || columnOf(t, rows, "confidence")[0] == "" {
		t.Errorf("got %s", rows)
	}
	rows = expectExitWith(t, exitOK, "today\n", "locate -m a.geokde --min-confidence 0.999").stdout
	if columnOf(t, rows, "lat")[0] != "" || columnOf(t, rows, "words")[0] != "1" {
		t.Errorf("got %s", rows)
	}
}

func TestTrainPrintsItsResultAsJSON(t *testing.T) {
	enterWorkspace(t)
	putFile(t, "more.tsv", townPosts(1, 300))
	got := decoded[engine.Trained](t, expectExit(t, exitOK, "train more.tsv -o p.geokde --method paper --grid 2 --json").stdout)
	if got.Info.Grid != 2 || got.Summary.Documents != 300 {
		t.Errorf("got %+v", got)
	}
}

func TestStopwordsAsPeopleSaveThem(t *testing.T) {
	enterWorkspace(t)
	trainWith := func(stopwords string) string {
		putFile(t, "stop.txt", stopwords)
		expectExit(t, exitOK, "train posts.tsv --method paper --grid 5 --stopwords stop.txt -o s.geokde")
		return textOf(t, "s.geokde")
	}
	want := trainWith("fjord\ntoday\n")
	if rows := expectExitWith(t, exitOK, "fjord today matatu\n", "locate -m s.geokde").stdout; columnOf(t, rows, "words")[0] != "1" {
		t.Errorf("got %s", rows)
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("fjord\r\ntoday\r\n")
	noError(t, err)
	for _, saved := range []string{"\uFEFFfjord\r\n\r\ntoday", "Fjord, today ", "fjord\rtoday\r", utf16} {
		if trainWith(saved) != want {
			t.Errorf("%q gives another model", saved)
		}
	}
}

func TestEvalMeasuresBesideTheBaseline(t *testing.T) {
	enterWorkspace(t)
	putFile(t, "test.tsv", townPosts(2, 30))
	e := decoded[evaluation](t, expectExit(t, exitOK, "eval test.tsv -m m.geokde --json").stdout)
	if e.Documents != 30 || e.Input.Records != 30 || e.MeanKm > 5 || e.Within161 != 1 || e.CountryAccuracy != 1 || e.Baseline.Within161 != 1.0/3 {
		t.Errorf("got %+v", e)
	}
	putFile(t, "test.tsv", townPosts(2, 120)+"other\t1\t1\tunheard\n")
	expectText(t, expectExit(t, exitOK, "eval test.tsv -m m.geokde --by-user").stdout, "61 authors; 1 with no known word", "baseline", "98.4%")
}

func TestTunePrintsTheCommandThatTrainsItsModel(t *testing.T) {
	enterWorkspace(t)
	putFile(t, "dev.tsv", townPosts(2, 30))
	got := expectExit(t, exitOK, "tune posts.tsv --dev dev.tsv --grid 5,10 --threshold 1,3 --format tsv -o tuned.geokde").stdout
	if !regexp.MustCompile(`threshold +10° +5°\n1( +[\d.]+){2}\n3( +[\d.]+){2}\n`).MatchString(got) {
		t.Errorf("no table in:\n%s", got)
	}
	_, line, _ := strings.Cut(got, "\ngeokde ")
	expectText(t, line, "--format=tsv")
	expectExit(t, exitOK, line)
	if textOf(t, "best.geokde") != textOf(t, "tuned.geokde") {
		t.Errorf("%s gives another model", line)
	}
	if got, want := shellWord("it's $HOME.tsv"), `'it'\''s $HOME.tsv'`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestConvertInPlace(t *testing.T) {
	enterWorkspace(t)
	whole, rows := textOf(t, "m.geokde"), expectExit(t, exitOK, "locate posts.tsv -m m.geokde").stdout
	expectExit(t, exitOK, "convert m.geokde -o m.geokde --kernels on-demand")
	if len(textOf(t, "m.geokde")) >= len(whole) || expectExit(t, exitOK, "locate posts.tsv -m m.geokde").stdout != rows {
		t.Error("on demand, the model is no smaller or answers differently")
	}
	expectExit(t, exitOK, "convert m.geokde -o m.geokde --kernels precomputed")
	if textOf(t, "m.geokde") != whole {
		t.Error("converting there and back changed the model")
	}
}

func TestVerifyFindsAFlippedBit(t *testing.T) {
	enterWorkspace(t)
	expectText(t, expectExit(t, exitOK, "verify m.geokde").stdout, "m.geokde: ok")
	model := []byte(textOf(t, "m.geokde"))
	model[len(model)/2] ^= 1
	putFile(t, "m.geokde", string(model))
	expectText(t, expectExit(t, exitFailed, "verify m.geokde").stderr, "damaged")
}

func TestAModelStoredOnDemandForItsSizeIsToldOf(t *testing.T) {
	for asked, want := range map[engine.Kernels]bool{"": true, engine.OnDemand: false} {
		var log strings.Builder
		(&app{log: newConsole(&log)}).reportModel("m.geokde", &engine.Info{Kernels: engine.OnDemand}, asked)
		if strings.Contains(log.String(), "over 2 GiB") != want {
			t.Errorf("with --kernels %q: %s", asked, &log)
		}
	}
}
