package corpus

import (
	"slices"

	"geokde/engine/internal/jsonscan"
)

// jsonView is the schema without the paths that a parser has never met, so that a record
// does not pay for the platforms that its file is not of.
type jsonView struct {
	met      int // how many slots the parser had met when the view was made
	dialects []*jsonDialect
	marks    []jsonMark

	wrappers, notices, weakNotices []jsonscan.Slot
}

// dialectOf takes what has just been extracted.
func (j *jsonParser) dialectOf(spans []jsonscan.Span) *jsonDialect {
	if j.view.met != j.scanner.MetCount() || j.view.dialects == nil {
		j.widen()
	}
	for i := range j.view.marks {
		if m := &j.view.marks[i]; spans[m.slots[0]].Found() && spans[m.slots[1]].Found() && spans[m.slots[2]].Found() {
			return j.dialect(m.dialect)
		}
	}
	return j.dialect(len(j.dialects) - 1)
}

func (j *jsonParser) unmet(slot jsonscan.Slot) bool { return !j.scanner.Met(slot) }

func (j *jsonParser) narrow(slots []jsonscan.Slot) (met []jsonscan.Slot) {
	for _, slot := range slots {
		if j.scanner.Met(slot) {
			met = append(met, slot)
		}
	}
	return met
}

// widen makes a new view. Objects that are being read keep the old one's dialects, which cover all that they have.
func (j *jsonParser) widen() {
	j.view = jsonView{
		met: j.scanner.MetCount(), dialects: make([]*jsonDialect, len(j.dialects)),
		marks:    slices.DeleteFunc(slices.Clone(j.marks), func(m jsonMark) bool { return slices.ContainsFunc(m.slots[:], j.unmet) }),
		wrappers: j.narrow(j.wrappers), notices: j.narrow(j.notices), weakNotices: j.narrow(j.weakNotices),
	}
}

func (j *jsonParser) dialect(i int) *jsonDialect {
	if j.view.dialects[i] == nil {
		j.view.dialects[i] = j.narrowDialect(j.dialects[i])
	}
	return j.view.dialects[i]
}

func (j *jsonParser) narrowDialect(whole *jsonDialect) *jsonDialect {
	d := &jsonDialect{dialect: whole.dialect, whole: whole, fields: slices.Clone(whole.fields), threads: j.narrow(whole.threads)}
	for r, f := range j.batch.plan.fields {
		if f.names == nil {
			d.fields[r] = j.narrow(d.fields[r])
		}
		if len(d.fields[r]) > 0 && role(r) != roleText {
			d.roles = append(d.roles, role(r))
		}
	}
	d.roles = append(d.roles, roleText)
	return d
}
