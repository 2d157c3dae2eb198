package corpus

import (
	"bytes"
	"slices"

	"geokde/engine/internal/jsonscan"
	"geokde/engine/post"
)

// The lists that come with a response of Twitter's API v2.
const (
	includedUsers = iota
	includedPosts
	includedPlaces
	includedLists
)

// v2Lists are the paths of those lists, and of the posts that a post refers to.
const v2Lists = "includes includes.users includes.tweets includes.posts includes.places referenced_tweets referenced_posts"

// listSlots says where each list is, under its older and its newer name.
type listSlots [includedLists][2]jsonscan.Slot

// v2Slots are the paths by which a post of API v2 refers to what is included.
type v2Slots struct {
	includes              jsonscan.Slot
	inIncludes, inSidecar listSlots

	id, authorID, placeID, box, referenceType jsonscan.Slot
	references                                [2]jsonscan.Slot
}

func newV2Slots(add func(path string) jsonscan.Slot) v2Slots {
	lists := func(prefix string) listSlots {
		users, places := add(prefix+"users"), add(prefix+"places")
		return listSlots{{users, users}, {add(prefix + "tweets"), add(prefix + "posts")}, {places, places}}
	}
	return v2Slots{
		includes: add("includes"), inIncludes: lists("includes."), inSidecar: lists(""),
		id: add("id"), authorID: add("author_id"), placeID: add("geo.place_id"), box: add("geo.bbox"),
		referenceType: add("type"), references: [...]jsonscan.Slot{add("referenced_tweets"), add("referenced_posts")},
	}
}

// includes finds users, posts and places by their ids. Each list is indexed when it is first needed.
type includes struct {
	of    *jsonParser // whose includes hold for the present record; nil if there are none
	lists [includedLists]directory
}

type directory struct {
	list    jsonscan.Span
	entries []directoryEntry // sorted by id
	indexed bool
}

type directoryEntry struct {
	id    []byte
	start int
}

// use takes the lists from an object that j has extracted.
func (in *includes) use(j *jsonParser, spans []jsonscan.Span, slots *listSlots) {
	in.of = j
	for i, names := range slots {
		d := &in.lists[i]
		if d.list, d.indexed = spans[names[0]], false; !d.list.Found() {
			d.list = spans[names[1]]
		}
	}
}

// useSidecar has the records of a chunk refer to includes from another file, if data has any.
func (j *jsonParser) useSidecar(data []byte) {
	if data == nil {
		j.sidecar = nil
		return
	}
	if j.sidecar == nil {
		j.sidecar = newJSONParser(j.batch.plan)
	}
	s := j.sidecar
	s.batch = j.batch
	s.scanner.Reset(data)
	o, _ := s.extract(0, 0) // it was checked when it was loaded
	s.includes.use(s, o.spans, &s.v2.inSidecar)
}

// lookUp extracts the included object with the given id.
func (j *jsonParser) lookUp(list int, id []byte, depth int) (_ object, found bool) {
	d := &j.includes.lists[list]
	if len(id) == 0 || j.scanner.Kind(d.list) != '[' {
		return object{}, false
	}
	if !d.indexed {
		d.entries, d.indexed = d.entries[:0], true
		j.scanner.Elements(int(d.list.Start), func(start int) int {
			end := j.scanner.Extract(start, &j.mention.paths, j.account)
			d.entries = append(d.entries, directoryEntry{j.word(j.account[j.mention.id]), start})
			return end
		})
		slices.SortFunc(d.entries, func(a, b directoryEntry) int { return bytes.Compare(a.id, b.id) })
	}
	i, found := slices.BinarySearchFunc(d.entries, id, func(e directoryEntry, id []byte) int { return bytes.Compare(e.id, id) })
	if !found {
		return object{}, false
	}
	o, _ := j.extract(d.entries[i].start, depth)
	return o, true
}

// expand fills in what a post of API v2 only refers to: its author's profile, its place, and other posts.
func (j *jsonParser) expand(o object) {
	if in := j.includes.of; in != nil {
		v, fields := j.values, j.batch.plan.fields
		if user, ok := in.lookUp(includedUsers, j.word(o.spans[j.v2.authorID]), o.depth+1); ok {
			for _, r := range [...]role{roleLocation, roleHandle} {
				if v[r] == nil && !fields[r].named {
					v[r] = in.value(user, r)
				}
			}
		}
		if v[roleBox] == nil && !fields[roleBox].off {
			if place, ok := in.lookUp(includedPlaces, j.word(o.spans[j.v2.placeID]), o.depth+1); ok {
				v[roleBox], v[rolePlaceType] = in.scanner.Bytes(place.spans[j.v2.box]), in.value(place, rolePlaceType)
			}
		}
	}
	for _, slot := range j.v2.references {
		if list := o.spans[slot]; j.scanner.Kind(list) == '[' {
			j.scanner.Elements(int(list.Start), func(start int) int {
				reference, end := j.extract(start, o.depth+1)
				j.follow(reference)
				return end
			})
		}
	}
}

// follow takes what is needed from a post that is retweeted, quoted or answered. It lies in the reference, or is included.
func (j *jsonParser) follow(reference object) {
	b, kind := j.batch, j.word(reference.spans[j.v2.referenceType])
	retweeted := string(kind) == "retweeted"
	if retweeted {
		j.values[roleRetweet] = kind
	} else if !b.plan.Links {
		return
	}
	from, other := j, reference
	if in := j.includes.of; in != nil && !j.has(reference, roleText) {
		if included, ok := in.lookUp(includedPosts, j.word(reference.spans[j.v2.id]), reference.depth); ok {
			from, other = in, included
		}
	}
	if retweeted && !b.plan.fields[roleOriginal].off {
		j.values[roleOriginal] = from.value(other, roleText)
	}
	if b.plan.Links {
		author := post.Mention{User: from.text(other, other.spans[j.v2.authorID], roleUser), Handle: from.value(other, roleHandle)}
		if in := j.includes.of; in != nil && author.Handle == nil {
			if user, ok := in.lookUp(includedUsers, author.User, reference.depth); ok {
				author.Handle = in.value(user, roleHandle)
			}
		}
		b.mentions = append(b.mentions, author)
	}
}
