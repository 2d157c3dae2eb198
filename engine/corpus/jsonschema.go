package corpus

import (
	"slices"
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
	message, success, lexicon jsonscan.Slot
	errors, statuses          []jsonscan.Slot

	v2      v2Slots
	mention mentionSlots
}

// jsonDialect is a dialect with slots for its paths.
type jsonDialect struct {
	*dialect
	fields  [][]jsonscan.Slot // best first
	roles   []role            // those with any slots, the text last
	threads []jsonscan.Slot
}

// jsonMark gives a dialect away if all three slots are filled. Slot 0, the record itself, always is.
type jsonMark struct {
	slots   [3]jsonscan.Slot
	dialect *jsonDialect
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
	addAll := func(paths []string) []jsonscan.Slot {
		slots := make([]jsonscan.Slot, len(paths))
		for i, path := range paths {
			slots[i] = add(path)
		}
		return slots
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
		for r, names := range slices.Backward(d.names) {
			if slotted.fields[r] = addAll(names); len(names) > 0 && role(r) != roleText {
				slotted.roles = append(slotted.roles, role(r))
			}
		}
		slotted.roles = append(slotted.roles, roleText)
		for _, paths := range d.marks {
			mark := jsonMark{dialect: slotted}
			copy(mark.slots[:], addAll(paths))
			s.marks = append(s.marks, mark)
		}
		s.dialects = append(s.dialects, slotted)
	}
	s.wrappers = addAll(strings.Fields(wrappers))
	s.notices, s.weakNotices = addAll(strings.Fields(notices)), addAll(strings.Fields(weakNotices))
	s.message, s.success, s.lexicon = add("message"), add("success"), add("$type")
	s.errors, s.statuses = addAll(strings.Fields("error errors")), addAll(strings.Fields("status code status_code statusCode error_code"))
	s.v2, s.mention = newV2Slots(add), newMentionSlots()
	return s
}

func (s *jsonSchema) usual() *jsonDialect { return s.dialects[len(s.dialects)-1] }

func (s *jsonSchema) dialectOf(spans []jsonscan.Span) *jsonDialect {
	for i := range s.marks {
		if m := &s.marks[i]; spans[m.slots[0]].Found() && spans[m.slots[1]].Found() && spans[m.slots[2]].Found() {
			return m.dialect
		}
	}
	return s.usual()
}
