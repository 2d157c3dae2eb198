package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"geokde/engine/internal/jsonscan"
)

// maxWrapping is how many objects deep posts are looked for. X's timelines have them at about ten.
const maxWrapping = 24

var (
	errBrokenPayload = errors.New("the string that holds the post is not whole JSON")
	errTextIsObject  = errors.New(`"text" is an object; name what is in it with --text-field, or have pandas write orient="records"`)
)

// read decides what an object is: a post, a wrapper around posts, a profile, a notice, or unreadable.
func (j *jsonParser) read(o object) {
	b := j.batch
	if o.depth == 0 {
		j.includes.of = j.sidecar
	}
	if o.hasEvents() && o.isOtherEvent(j.word(j.first(o, roleKind)), j.word(j.first(o, roleAction))) {
		b.summary.Skipped.Notices++
		return
	}
	text := j.textOf(o)
	if text.Found() && !b.plan.fields[roleText].named && !j.mayBeEnvelope(o, text) {
		j.readThread(o)
		return
	}
	identified := j.isIdentified(o)
	switch {
	case !text.Found() && !identified && anyFound(o.spans, j.view.notices):
		b.summary.Skipped.Notices++
	case j.readWrappers(o, text, identified):
	case text.Found() && b.plan.fields[roleText].named:
		j.readThread(o)
	default:
		j.readRest(o, text.Found(), identified)
	}
}

// readRest takes an object whose wrappers hold no posts, and that has no text or only a message.
func (j *jsonParser) readRest(o object, hasMessage, identified bool) {
	b := j.batch
	search := postSearch{parser: j, reads: !identified, readsLists: b.plan.fields[roleText].named}
	if !j.hasTextField(o) && (!identified || !hasMessage && !j.has(o, roleLocation)) {
		search.inside(o, o.spans[0], false)
	}
	switch {
	case search.read > 0:
		b.note(noteWrapper, search.found)
	case search.found != nil && !b.plan.NoText && (search.foundInList || !hasMessage):
		j.rejectTextless(o, fmt.Errorf("there is no text field, except at %.100s; if those are the posts, give its last part with --text-field", search.found))
	case j.isReply(o, hasMessage, identified):
		b.summary.Skipped.Notices++
	case hasMessage, j.has(o, roleText):
		j.readThread(o)
	case j.isNotice(o, identified):
		b.summary.Skipped.Notices++
	case b.plan.NoText:
		j.readPost(o)
	case b.plan.readsProfiles() && j.has(o, roleLocation):
		b.note(noteProfiles, nil)
		j.readPost(o)
	case j.scanner.Kind(o.spans[j.usualText]) == '{':
		j.rejectTextless(o, errTextIsObject)
	default:
		j.rejectTextless(o, b.plan.noText)
	}
}

func (j *jsonParser) rejectTextless(o object, reason error) {
	b := j.batch
	if b.evidence.textless++; b.evidence.noText == nil {
		b.evidence.noText = reason
	}
	start, end := j.place(o)
	b.reject(start, end, reason)
}

// readThread reads a post, and those of the thread around it.
func (j *jsonParser) readThread(o object) {
	j.readPost(o)
	for _, slot := range o.threads {
		if kind := j.scanner.Kind(o.spans[slot]); (kind == '{' || kind == '[') && j.holdsPosts(o, o.spans[slot]) {
			j.readInside(o, o.spans[slot])
		}
	}
}

// textOf returns the first of the values that make up the text of o.
func (j *jsonParser) textOf(o object) jsonscan.Span {
	text := j.first(o, roleText)
	if !text.Found() {
		text = j.first(o, roleTitle)
	}
	if !text.Found() {
		text = j.first(o, roleOriginal)
	}
	for r := j.batch.plan.firstPart(); !text.Found() && int(r) < len(o.fields); r++ {
		text = o.spans[o.fields[r][0]]
	}
	return text
}

// mayBeEnvelope reports whether the text is a "message" without an author, as APIs put one around their answers.
func (j *jsonParser) mayBeEnvelope(o object, text jsonscan.Span) bool {
	return text == o.spans[j.message] && !j.first(o, roleUser).Found()
}

// hasTextField reports whether o is a post, even if its text is empty.
func (j *jsonParser) hasTextField(o object) bool {
	return j.has(o, roleText) && !o.spans[j.message].Found()
}

func (j *jsonParser) isIdentified(o object) bool {
	return j.first(o, roleID).Found() || j.first(o, roleUser).Found()
}

func anyFound(spans []jsonscan.Span, slots []jsonscan.Slot) bool {
	for _, slot := range slots {
		if spans[slot].Found() {
			return true
		}
	}
	return false
}

// readWrappers reads what the usual wrappers of o hold, and reports whether there were any.
func (j *jsonParser) readWrappers(o object, text jsonscan.Span, identified bool) bool {
	if o.depth >= maxWrapping {
		return false
	}
	var buffer [4]jsonscan.Span
	found, named := buffer[:0], j.batch.plan.fields[roleText].named && text.Found()
	for _, slot := range j.view.wrappers {
		// A text field that the user has named is taken as it is, unless its path leads through the wrapper.
		if span := o.spans[slot]; span.Found() && j.isWrapper(span) &&
			(!named || j.scanner.Kind(span) == '{' && span.Start <= text.Start && text.End <= span.End) {
			found = append(found, span)
		}
	}
	// A sole wrapper is read unseen: what is in it and is no post is then reported.
	if sole := len(found) == 1 && (named || !text.Found() && !j.has(o, roleText)); !sole && len(found) > 0 {
		first := found[0]
		found = slices.DeleteFunc(found, func(span jsonscan.Span) bool { return !j.holdsPosts(o, span) })
		if len(found) == 0 && !text.Found() && !j.has(o, roleText) {
			found = append(found, first)
		}
	}
	if len(found) > 0 && o.spans[j.v2.includes].Found() {
		j.includes.use(j, o.spans, &j.v2.inIncludes)
	}
	for _, span := range found {
		j.readInside(o, span)
	}
	return len(found) > 0
}

// isWrapper reports whether a value is an object or a list with something in it, or a string that holds an object.
func (j *jsonParser) isWrapper(span jsonscan.Span) bool {
	value := j.scanner.Bytes(span)
	return (value[0] == '{' || value[0] == '[') && !isEmpty(value) || bytes.HasPrefix(value, []byte(`"{\"`))
}

// isEmpty takes an object or a list.
func isEmpty(value []byte) bool { return len(bytes.TrimSpace(value[1:])) == 1 }

// readInside reads the object, or each of the objects, in a value of outer.
func (j *jsonParser) readInside(outer object, span jsonscan.Span) {
	readObject := func(start int) int {
		o, end := j.extractInside(outer, start)
		j.read(o)
		return end
	}
	switch j.scanner.Kind(span) {
	case '[':
		j.scanner.Elements(int(span.Start), readObject)
	case '{':
		readObject(int(span.Start))
	default:
		j.copy = jsonscan.AppendUnescaped(j.copy[:0], j.word(span))
		if start, end := j.place(outer); !j.readCopy(j.copy, start, end, j.inTable) {
			j.batch.reject(start, end, errBrokenPayload)
		}
	}
}

// extractInside is extract for an object within outer. The user's paths may start at either.
func (j *jsonParser) extractInside(outer object, start int) (object, int) {
	o, end := j.extract(start, outer.depth+1)
	for _, r := range j.batch.plan.named {
		if slot := o.fields[r][0]; !o.spans[slot].Found() {
			o.spans[slot] = outer.spans[slot]
		}
	}
	return o, end
}

// isReply recognizes an API's own words: an error, or a status in place of results.
func (j *jsonParser) isReply(o object, hasMessage, identified bool) bool {
	if j.first(o, roleUser).Found() || j.hasTextField(o) {
		return false
	}
	for _, slot := range j.errors {
		if value := j.scanner.Bytes(o.spans[slot]); isSet(value) && string(value) != `""` {
			return true
		}
	}
	if identified {
		return false
	}
	for _, slot := range j.statuses {
		switch status := bytes.ToLower(j.word(o.spans[slot])); string(status) {
		case "ok", "success", "error", "fail", "failed", "failure":
			return true
		default:
			if len(status) > 0 && status[0]-'0' <= 9 {
				return true
			}
		}
	}
	return o.spans[j.success].Found() || hasMessage && o.spans[j.lexicon].Found() || j.hasEmptyWrapper(o)
}

func (j *jsonParser) hasEmptyWrapper(o object) bool {
	return slices.ContainsFunc(j.view.wrappers, func(slot jsonscan.Slot) bool {
		span := o.spans[slot]
		return j.scanner.Kind(span) == '[' && isEmpty(j.scanner.Bytes(span))
	})
}

// isNotice takes an object without text or posts.
func (j *jsonParser) isNotice(o object, identified bool) bool {
	if j.hasEmptyWrapper(o) && !j.has(o, roleLocation) || len(o.kinds) > 0 && !j.batch.plan.fields[roleText].named {
		return true
	}
	return !identified && anyFound(o.spans, j.view.weakNotices) || j.scanner.Kind(o.spans[0]) == '{' && isEmpty(j.scanner.Bytes(o.spans[0]))
}

func (j *jsonParser) holdsPosts(o object, span jsonscan.Span) bool {
	search := postSearch{parser: j}
	search.at(o, span, false)
	return search.found != nil || j.scanner.Kind(span) == '"'
}

// postSearch looks for objects with text at any depth.
type postSearch struct {
	parser     *jsonParser
	reads      bool // those with an id or an author
	readsLists bool // any in a list

	path, found []byte // to where the search is, and to the first text
	foundInList bool
	read        int
}

// at searches a value of outer.
func (s *postSearch) at(outer object, span jsonscan.Span, inList bool) {
	j := s.parser
	switch kind := j.scanner.Kind(span); {
	case outer.depth >= maxWrapping, s.found != nil && !s.reads && !s.readsLists:
	case kind == '[':
		s.inside(outer, span, true)
	case kind == '{':
		o, _ := j.extract(int(span.Start), outer.depth+1)
		text, identified := j.textOf(o), j.isIdentified(o)
		if !text.Found() || text == o.spans[j.message] && !identified {
			s.inside(o, span, false)
			return
		}
		reads := s.reads && identified || s.readsLists && inList
		if s.found == nil || reads && s.read == 0 {
			s.found = append(slices.Clone(s.path), j.nameOf(o, text)...)
		}
		if s.foundInList = s.foundInList || inList; reads {
			s.read++
			j.readInside(outer, span)
		}
	}
}

// inside searches the members of an object, or the elements of a list in it.
func (s *postSearch) inside(o object, span jsonscan.Span, isList bool) {
	j, before := s.parser, len(s.path)
	if s.reads && !isList && o.spans[j.v2.includes].Found() {
		j.includes.use(j, o.spans, &j.v2.inIncludes)
	}
	j.scanner.Members(span, func(key []byte, value jsonscan.Span) {
		switch string(key) {
		case "includes", "errors", "error", "entities":
			return
		case "":
		default:
			s.path = append(append(s.path, key...), '.')
		}
		s.at(o, value, isList)
		s.path = s.path[:before]
	})
}

// nameOf returns the path at which o has its text.
func (j *jsonParser) nameOf(o object, text jsonscan.Span) string {
	for r, slots := range o.whole.fields {
		if i := slices.IndexFunc(slots, func(slot jsonscan.Slot) bool { return o.spans[slot] == text }); i >= 0 {
			return o.names[r][i]
		}
	}
	return ""
}
