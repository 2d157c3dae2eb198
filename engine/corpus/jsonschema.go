package corpus

import (
	"strings"

	"geokde/engine/internal/jsonscan"
)

// jsonSchema holds every path that is picked out of a JSON record. One set serves all the
// dialects, so a file may mix them.
type jsonSchema struct {
	paths    jsonscan.Paths
	dialects []*jsonDialect
	marks    []jsonMark
	parents  [][]jsonscan.Slot // of named fields: where one of these is null, the field is merely empty

	wrappers, notices, weakNotices []jsonscan.Slot

	// What tells an API's own words from a post.
	usualText, message, success, lexicon jsonscan.Slot
	errors, statuses                     []jsonscan.Slot

	v2      v2Slots
	mention mentionSlots
}

// jsonDialect is a dialect with slots for its paths.
type jsonDialect struct {
	*dialect
	fields  [][]jsonscan.Slot // best first
	threads []jsonscan.Slot

	// In a view.
	whole *jsonDialect
	roles []role // those with any slots, the text last
}

// jsonMark gives a dialect away if all three slots are filled. Slot 0, the record itself, always is.
type jsonMark struct {
	slots   [3]jsonscan.Slot
	dialect int
}

func newJSONSchema(p *plan) *jsonSchema {
	s := &jsonSchema{parents: make([][]jsonscan.Slot, len(p.fields))}
	slotOf := map[string]jsonscan.Slot{}
	add := func(path string) jsonscan.Slot {
		slot, ok := slotOf[path]
		if !ok {
			slot = s.paths.Add(path)
			slotOf[path] = slot
		}
		return slot
	}
	lists := map[*string][]jsonscan.Slot{} // dialects share most of theirs
	addAll := func(paths []string) []jsonscan.Slot {
		if len(paths) == 0 {
			return nil
		}
		if lists[&paths[0]] == nil {
			for _, path := range paths {
				lists[&paths[0]] = append(lists[&paths[0]], add(path))
			}
		}
		return lists[&paths[0]]
	}
	for r, f := range p.fields {
		for _, name := range f.names {
			for i, c := range name {
				if c == '.' {
					s.parents[r] = append(s.parents[r], add(name[:i]))
				}
			}
		}
	}
	for _, d := range p.dialects {
		slotted := &jsonDialect{dialect: d, fields: make([][]jsonscan.Slot, len(d.names)), threads: addAll(strings.Fields(d.threads))}
		for r, names := range d.names {
			slotted.fields[r] = addAll(names)
		}
		for _, paths := range d.marks {
			mark := jsonMark{dialect: len(s.dialects)}
			copy(mark.slots[:], addAll(paths))
			s.marks = append(s.marks, mark)
		}
		s.dialects = append(s.dialects, slotted)
	}
	s.wrappers = addAll(strings.Fields(wrappers))
	s.notices, s.weakNotices = addAll(strings.Fields(notices)), addAll(strings.Fields(weakNotices))
	s.usualText, s.message, s.success, s.lexicon = add("text"), add("message"), add("success"), add("$type")
	s.errors, s.statuses = addAll(strings.Fields("error errors")), addAll(strings.Fields("status code status_code statusCode error_code"))
	s.v2, s.mention = newV2Slots(add), newMentionSlots()
	return s
}
