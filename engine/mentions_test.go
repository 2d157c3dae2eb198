package engine_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"geokde/engine"
	"geokde/engine/geo"
	"geokde/engine/internal/synthetic"
)

const sydney, lagos = 10, 8

func townPoint(town int) geo.Point { return synthetic.Globe().Towns[town] }

// local is a post that leaves no doubt of its town.
func local(user string, town int, more string) synthetic.Post {
	text := fmt.Sprint(synthetic.LocalWord(town, 0), " ", synthetic.LocalWord(town, 1), " ", synthetic.LocalWord(town, 2), " ", more)
	return synthetic.Post{User: user, Point: townPoint(town), Location: synthetic.Name(town), Text: text}
}

func isIn(e engine.Estimate, town int) bool {
	return e.Placed && geo.Km(e.Point, townPoint(town)) < 161
}

func linkedEstimates(t *testing.T, o engine.Options, posts ...synthetic.Post) map[string]engine.Estimate {
	t.Helper()
	return estimatesByUser(t, openedModel(t, largeAdaptive.path(t), o), postsInput(t, posts))
}

func TestMentionsPlaceAuthorsWhoseWordsSayNothing(t *testing.T) {
	in := postsInput(t, []synthetic.Post{
		local("Ana", sydney, "@bo @bakery"), {User: "bo", Text: "@ana"}, {User: "cy", Text: "RT @Bo: hello"},
		{User: "di", Text: "@bakery"}, {User: "ed", Text: "@ed @nobody"},
	})
	m := openedModel(t, largeAdaptive.path(t), engine.Options{})
	got := estimatesByUser(t, m, in)
	if bo, cy, di := got["bo"], got["cy"], got["di"]; !isIn(bo, sydney) || !isIn(cy, sydney) || got["ed"].Placed ||
		!di.Placed || bo.Confidence <= cy.Confidence || bo.Confidence <= di.Confidence {
		t.Errorf("want a friend surer than a friend's friend or a fellow customer, and a loner unplaced: %+v", got)
	}
	in.ByUser = true
	if summary, err := m.LocateEach(t.Context(), in, ignoreEstimate); err != nil || summary.Authors != 5 || summary.Linked != 4 {
		t.Errorf("%d of %d authors are linked (%v), want 4 of 5", summary.Linked, summary.Authors, err)
	}
	in.NoMentions = true
	alone := estimatesByUser(t, m, in)
	if alone["bo"].Placed || !reflect.DeepEqual(alone["Ana"], got["Ana"]) {
		t.Errorf("want a friend unplaced without mentions, and no echo with them: %+v, %+v", alone, got["Ana"])
	}
}

func TestMentionsJoinIDsToHandles(t *testing.T) {
	line := `{"id_str":"%d","text":%q,"user":{"id_str":"%d","screen_name":%q,"location":%q},"entities":{"user_mentions":[%s]}}` + "\n"
	ana := local("", sydney, "")
	lines := fmt.Sprintf(line, 1, "hello @ANA", 20, "bo", "", "") +
		fmt.Sprintf(line, 2, "a text that is cut…", 30, "cy", "", `{"id_str":"10","screen_name":"former_name"}`) +
		fmt.Sprintf(line, 3, "hello @10", 40, "di", "", "") +
		fmt.Sprintf(line, 4, ana.Text, 10, "Ana", ana.Location, "")
	path := filepath.Join(t.TempDir(), "posts.jsonl")
	mustSucceed(t, os.WriteFile(path, []byte(lines), 0o600))
	got := estimatesByUser(t, openedModel(t, largeAdaptive.path(t), engine.Options{}), engine.Input{Paths: []string{path}})
	if !isIn(got["20"], sydney) || !isIn(got["30"], sydney) || got["40"].Placed {
		t.Errorf("want links by the handle and by the entity, and none by an id in a text: %+v", got)
	}
}

func TestCelebritiesBotsAndHubsDragNobody(t *testing.T) {
	posts := []synthetic.Post{local("star", sydney, ""), local("reader", sydney, "@news")}
	for i := range 70 {
		fan := fmt.Sprint("fan", i)
		posts = append(posts, synthetic.Post{User: fan, Text: "RT @star: see @news, @helpdesk"}, local("helpdesk", lagos, "@"+fan))
		if posts = append(posts, local("spammer", lagos, fmt.Sprint("@shop", i)), synthetic.Post{User: fan, Text: fmt.Sprint("@shop", i)}); i < 20 {
			posts = append(posts, local("bot", lagos, "@"+fan))
		}
	}
	for user, e := range linkedEstimates(t, engine.Options{}, posts...) {
		if strings.HasPrefix(user, "fan") && e.Placed {
			t.Fatalf("%s is placed: %+v", user, e)
		}
	}
}

func TestACliqueIsNoSurerThanItsEvidence(t *testing.T) {
	clique := func(first, others string) (posts []synthetic.Post) {
		for i := range 10 {
			text := others
			if i == 0 {
				text = first
			}
			posts = append(posts, synthetic.Post{User: fmt.Sprint("m", i), Text: text + " @m0 @m1 @m2 @m3 @m4 @m5 @m6 @m7 @m8 @m9"})
		}
		return posts
	}
	common, hint := synthetic.CommonWord(0)+" "+synthetic.CommonWord(1), synthetic.LocalWord(sydney, 0)
	for user, e := range linkedEstimates(t, engine.Options{}, clique(common, common)...) {
		if e.Confidence > 0.35 {
			t.Errorf("with no evidence, %s has a confidence of %.2f", user, e.Confidence)
		}
	}
	got := linkedEstimates(t, engine.Options{}, clique(hint, "")...)
	alone := linkedEstimates(t, engine.Options{}, synthetic.Post{User: "m0", Text: hint})["m0"]
	for user, e := range got {
		if !e.Placed || e.Confidence > alone.Confidence+0.05 {
			t.Errorf("%s has a confidence of %.2f, from one member's %.2f", user, e.Confidence, alone.Confidence)
		}
	}
}

func TestOnlyGeotagsInUseReachAFriend(t *testing.T) {
	posts := []synthetic.Post{{User: "ana", Point: townPoint(sydney), Text: "@bo"}, {User: "bo", Text: "@ana"}}
	if bo := linkedEstimates(t, engine.Options{UseGeotags: true}, posts...)["bo"]; !isIn(bo, sydney) {
		t.Errorf("with geotags in use: %+v", bo)
	}
	in := postsInput(t, posts)
	in.Geotags, in.GeotagsOptional = true, true
	if bo := estimatesByUser(t, openedModel(t, largeAdaptive.path(t), engine.Options{}), in)["bo"]; bo.Placed {
		t.Errorf("with geotags as labels: %+v", bo)
	}
}

func TestAModelRemembersHandlesUnlessShareable(t *testing.T) {
	posts := append(synthetic.Globe().Posts(1, 200, 2), local("Ana_1", sydney, "@bo"))
	for _, shareable := range []bool{false, true} {
		m := openedModel(t, trainedPath(t, postsInput(t, posts), engine.TrainOptions{Shareable: shareable}), engine.Options{})
		got := estimatesByUser(t, m, postsInput(t, []synthetic.Post{{User: "cy", Text: "@ana_1"}, {User: "Bo", Text: "hello"}}))
		if got["cy"].Placed == shareable || got["Bo"].Placed == shareable {
			t.Errorf("shareable %v: one who mentions a training author, and one whom that author mentions: %+v", shareable, got)
		}
	}
}

// chatting gives each post a mention: of a neighbour with the given probability, and else of anybody.
func chatting(authors int, neighbourly float64) []synthetic.Post {
	posts, random := unseenPosts(authors, 2), rand.New(rand.NewPCG(3, 4))
	for i := range posts {
		posts[i].User, posts[i].Location, posts[i].Lang = fmt.Sprint("user", i/2), "", ""
	}
	for i := range posts {
		other := &posts[random.IntN(len(posts))]
		for near := random.Float64() < neighbourly; near && other.Zone != posts[i].Zone; {
			other = &posts[random.IntN(len(posts))]
		}
		posts[i].Text += " @" + other.User
	}
	return posts
}

func TestMentionsHelpOrDoNoHarm(t *testing.T) {
	m := openedModel(t, largeAdaptive.path(t), engine.Options{})
	for neighbourly, leastGain := range map[float64]float64{0: -0.005, 0.3: 0, 0.7: 0.1} {
		in := postsInput(t, chatting(3000, neighbourly))
		in.ByUser = true
		with := reportOf(t, m, in)
		in.NoMentions = true
		without := reportOf(t, m, in)
		t.Logf("%.1f neighbourly: %.3f within 161 km, from %.3f; calibration error %.3f, from %.3f", neighbourly, with.Within161, without.Within161, with.CalibrationError, without.CalibrationError)
		if with.Within161 < without.Within161+leastGain || with.CalibrationError > without.CalibrationError+0.04 {
			t.Errorf("want a gain of %g, and the calibration kept", leastGain)
		}
	}
}

func TestMentionsIgnoreOrderWorkersAndCopies(t *testing.T) {
	m, posts := openedModel(t, largeAdaptive.path(t), engine.Options{}), chatting(1200, 0.7)
	for i := range posts {
		posts[i].Text += fmt.Sprintf(" @shop%d @club%d", i%200, i%171) // more equal links than an author keeps
	}
	want := estimatesByUser(t, m, splitInput(t, posts, 1, 1))
	posts = slices.Concat(posts, posts[:500])
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(posts), func(i, j int) { posts[i], posts[j] = posts[j], posts[i] })
	if got := estimatesByUser(t, m, splitInput(t, posts, 5, 3)); !reflect.DeepEqual(got, want) {
		t.Error("the estimates differ")
	}
}

func TestMentionsReachTheirGoal(t *testing.T) {
	path := trainedPath(t, realCorpus(t, "geotext-train"), engine.TrainOptions{Kernels: engine.OnDemand})
	in := realCorpus(t, "geotext-test")
	in.ByUser = true
	r := reportOf(t, openedModel(t, path, engine.Options{}), in)
	if checkCalibrated(t, r, 0.04); r.MeanKm > 650 || r.MedianKm > 70 {
		t.Error("want at most 650 and 70 km")
	}
}
