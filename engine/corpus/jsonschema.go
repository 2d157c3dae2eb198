package corpus

import (
	"strings"

	"geokde/engine/corpus/internal/jsonscan"
)

// jsonSchema holds every path that is picked out of a JSON record. One set serves all the
// dialects, so a file may mix them.
type jsonSchema struct {
	paths   jsonscan.Paths
	fields  [][]jsonscan.Slot // by role, best first
	parents [][]jsonscan.Slot // of named fields: where one of these is null, the field is merely empty

	wrappers []jsonscan.Slot // hold the post, or a list of posts
	notices  []jsonscan.Slot // mark a record without text as no post

	// Twitter API v2.
	id, authorID, placeID, references, referenceType jsonscan.Slot
	users, tweets, places, box, placeType            jsonscan.Slot

	// GNIP, snscrape, Mastodon, Bluesky.
	verb, scraperType, account            jsonscan.Slot
	did, kind, operation, collection, key jsonscan.Slot
}

func newJSONSchema(fields []field) *jsonSchema {
	s := &jsonSchema{parents: make([][]jsonscan.Slot, len(fields))}
	add := s.paths.Add
	addAll := func(paths []string) (slots []jsonscan.Slot) {
		for _, path := range paths {
			slots = append(slots, add(path))
		}
		return slots
	}
	for r, f := range fields {
		s.fields = append(s.fields, addAll(f.names))
		if f.named {
			for i, c := range f.names[0] {
				if c == '.' {
					s.parents[r] = append(s.parents[r], add(f.names[0][:i]))
				}
			}
		}
	}
	s.wrappers = addAll(strings.Fields("data tweet statuses results tweets posts post features items records _source"))
	s.notices = addAll(strings.Fields("delete limit scrub_geo status_withheld user_withheld disconnect warning friends friends_str " +
		"event control direct_message errors error meta info connection_issue"))
	s.id, s.authorID, s.placeID = add("id"), add("author_id"), add("geo.place_id")
	s.references, s.referenceType = add("referenced_tweets"), add("type")
	s.users, s.tweets, s.places = add("includes.users"), add("includes.tweets"), add("includes.places")
	s.box, s.placeType = add("geo.bbox"), add("place_type")
	s.verb, s.scraperType, s.account = add("verb"), add("_type"), add("account.acct")
	s.did, s.kind, s.operation = add("did"), add("kind"), add("commit.operation")
	s.collection, s.key = add("commit.collection"), add("commit.rkey")
	return s
}
