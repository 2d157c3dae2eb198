package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
)

const dumpHeader = "id\tuser\ttext\tlocation\tlat\tlon\n"

// indianDump has one English post for each of some authors, half of whom name a town in India. They have no geotags.
// Every other post has the hashtag of its author's town.
func indianDump(first, n int) string {
	towns := []string{"Mumbai, India", "New Delhi, India", "Chennai, India", "Kolkata, India"}
	words := strings.Fields("please stay home and safe today thanks for the news good morning people need help with food now")
	var table strings.Builder
	for i := first; i < first+n; i++ {
		random := rand.New(rand.NewPCG(uint64(i), 0))
		town, text, location := random.IntN(len(towns)), "", ""
		for range 5 {
			text += words[random.IntN(len(words))] + " "
		}
		if i%4 < 2 {
			text += townTag(town)
		}
		if i%2 == 0 {
			location = towns[town]
		}
		fmt.Fprintf(&table, "%d\tu%d\t%s\t%s\t\t\n", i, i, text, location)
	}
	return table.String()
}

func townTag(town int) string { return "#zqx" + string(rune('a'+town)) }

func enterDump(t *testing.T, posts int) (dump string) {
	t.Helper()
	t.Chdir(t.TempDir())
	dump = dumpHeader + indianDump(0, posts)
	putFile(t, "dump.tsv", dump)
	return dump
}

func rowsOf(t *testing.T, line string) string {
	t.Helper()
	return expectExit(t, exitOK, line).stdout
}

func numbersOf(t *testing.T, text, name string) (numbers []float64) {
	t.Helper()
	for _, value := range columnOf(t, text, name) {
		number, err := strconv.ParseFloat(value, 64)
		noError(t, err)
		numbers = append(numbers, number)
	}
	return numbers
}

func shareIn(t *testing.T, rows, country string) float64 {
	t.Helper()
	all := columnOf(t, rows, "country")
	n := len(all)
	return float64(len(slices.DeleteFunc(all, func(c string) bool { return c != country }))) / float64(n)
}

func TestTheFitMovesVaguePostsButNotAClearProfile(t *testing.T) {
	dump := enterDump(t, 5000)
	for _, location := range []string{"Toronto, Ontario", "Karachi, Pakistan", "Hyderabad, Pakistan", "Germany", "Hyderabad"} {
		dump += "x\t\tPM Modi says the lockdown will be extended\t" + location + "\t\t\n"
	}
	putFile(t, "dump.tsv", dump)
	fitted := expectExit(t, exitOK, "locate dump.tsv")
	expectText(t, fitted.stderr, "Fitted to a sample", "% India")
	if with, without := shareIn(t, fitted.stdout, "IN"), shareIn(t, rowsOf(t, "locate dump.tsv --no-fit"), "IN"); with < 0.9 || without > 0.6 {
		t.Errorf("%.2f are in India, and %.2f without the fit", with, without)
	}
	if got := strings.Join(columnOf(t, fitted.stdout, "country")[5000:], " "); got != "CA PK PK DE IN" {
		t.Errorf("the profiles gave %s", got)
	}
}

// The input outlasts the sample, so some posts are held back and others are not.
func TestTheFitGivesTheSameBytesHoweverItRuns(t *testing.T) {
	const posts = 33_000
	dump := enterDump(t, posts)
	const flags = " --top 2 --keep user"
	want := rowsOf(t, "locate dump.tsv --workers 1"+flags)
	if expectExitWith(t, exitOK, dump, "locate --workers 5"+flags).stdout != want {
		t.Error("five workers on a pipe gave other bytes than one on the file")
	}
	if rowsOf(t, "locate dump.tsv --shard 1/1"+flags) != want {
		t.Error("a fit made beforehand gave other bytes")
	}
	users := columnOf(t, want, "user")
	for i := range posts {
		if users[i] != fmt.Sprint("u", i) {
			t.Fatalf("row %d keeps the author %s", i, users[i])
		}
	}
}

func TestHeldBackPostsKeepTheirOriginals(t *testing.T) {
	var posts strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&posts, `{"id":%d,"text":"good morning","mine":"m%d"}`+"\n", i, i)
	}
	rows := strings.Split(expectExitWith(t, exitOK, posts.String(), "locate --original --output-format jsonl").stdout, "\n")
	for i := range 2000 {
		expectText(t, rows[i], fmt.Sprintf(`"mine":"m%d"`, i))
	}
}

func TestThePartsOfARunShareOneFit(t *testing.T) {
	t.Chdir(t.TempDir())
	putFile(t, "dump/a.tsv", dumpHeader+indianDump(0, 600))
	putFile(t, "dump/b.tsv", dumpHeader+indianDump(600, 20)) // too few for a fit of its own
	whole := rowsOf(t, "locate dump")
	header, _, _ := strings.Cut(whole, "\n")
	body := func(rows string) string { return strings.TrimPrefix(rows, header+"\n") }
	if rowsOf(t, "locate dump --shard 1/2")+body(rowsOf(t, "locate dump --shard 2/2")) != whole {
		t.Error("the shards differ from the whole")
	}

	expectExit(t, exitOK, "locate dump --shard 2/2 -o out/")
	expectText(t, expectExit(t, exitOK, "locate dump -o out/").stderr, "1 had been finished", "% India")
	outputOf := func(name string) (rows string) {
		for path, text := range filesUnder(t, "out") {
			if strings.HasPrefix(path, name) {
				rows += text
			}
		}
		return rows
	}
	if outputOf("a.")+body(outputOf("b.")) != whole {
		t.Error("the resumed folder differs from the whole")
	}

	inIndia := func(flags string) float64 {
		table := rowsOf(t, "count dump --by country"+flags)
		return numbersOf(t, table, "expected")[slices.Index(columnOf(t, table, "area"), "IN")]
	}
	if all, parts := inIndia(""), inIndia(" --shard 1/2")+inIndia(" --shard 2/2"); math.Abs(all-parts) > 0.2 {
		t.Errorf("the shards count %g in India, and the whole %g", parts, all)
	}

	putFile(t, "dump/c.tsv", dumpHeader+indianDump(600, 20)+strings.ReplaceAll(indianDump(700, 600), "Mumbai, India", "Lagos, Nigeria"))
	expectText(t, expectExit(t, exitOK, "locate dump -o out/").stderr, "2 had been finished")
	if !strings.HasPrefix(outputOf("c."), outputOf("b.")) {
		t.Error("a file that was added got another fit")
	}
}

func TestTheFitNeverReadsGeotags(t *testing.T) {
	putFile(t, "tagged.tsv", strings.ReplaceAll(enterDump(t, 600), "\t\t\n", "\t59.91\t10.75\n"))
	if rowsOf(t, "locate tagged.tsv") != rowsOf(t, "locate dump.tsv") {
		t.Error("geotags changed the answers")
	}
	expectText(t, rowsOf(t, "eval tagged.tsv --json"), `"country_accuracy": 0,`)
}

func TestTheFitBarelyChangesASmallInput(t *testing.T) {
	for posts, most := range map[int]float64{40: 0, 70: 0.05} {
		enterDump(t, posts)
		without := numbersOf(t, rowsOf(t, "locate dump.tsv --no-fit"), "confidence")
		for i, with := range numbersOf(t, rowsOf(t, "locate dump.tsv"), "confidence") {
			if math.Abs(with-without[i]) > most {
				t.Fatalf("among %d posts, a confidence went from %g to %g", posts, without[i], with)
			}
		}
	}
}

func TestOneLoudAccountCannotSteerTheFit(t *testing.T) {
	dump := enterDump(t, 1000)
	for name, post := range map[string]func(i int) string{
		"an author": func(i int) string { return "bot\twetin dey happen " + townTag(i) + "\tLagos, Nigeria" },
		"a profile": func(i int) string { return "\twetin dey happen " + townTag(i) + "\tLagos, Nigeria" },
		"a pattern": func(i int) string { return fmt.Sprintf("\twetin dey happen for Lagos %d https://t.co/a%d\t", i, i) },
	} {
		var loud strings.Builder
		for i := range 3000 {
			fmt.Fprintf(&loud, "b%d\t%s\t\t\n", i, post(200+i))
		}
		got := expectExitWith(t, exitOK, dump+loud.String(), "locate")
		if expectText(t, got.stderr, "authors: 9"); shareIn(t, got.stdout, "IN") < 0.9/4 {
			t.Errorf("%s steered the others: %s", name, got.stderr)
		}
	}
}

func TestBadInputDuringTheFitIsReported(t *testing.T) {
	dump := enterDump(t, 200)
	putFile(t, "cut.jsonl", `{"text":"hello"}`+"\n"+`{"text":"cut`)
	for inputs, rows := range map[string]int{"cut.jsonl": 1, "cut.jsonl dump.tsv": 201} {
		got := expectExit(t, exitUnreadable, "locate "+inputs)
		if expectText(t, got.stderr, ", 1 unreadable", "cut.jsonl:2"); len(columnOf(t, got.stdout, "id")) != rows {
			t.Errorf("%s: want %d rows", inputs, rows)
		}
	}
	var log strings.Builder
	broken := io.MultiReader(strings.NewReader(dump), iotest.ErrReader(errors.New("the disk is gone")))
	if code := run(t.Context(), []string{"geokde", "locate"}, broken, io.Discard, &log); code == exitOK {
		t.Error("a read error went unnoticed")
	}
	expectText(t, log.String(), "the disk is gone")
}
