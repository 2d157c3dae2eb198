package corpus

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"golang.org/x/net/html"

	"geokde/engine/corpus/internal/geotag"
	"geokde/engine/corpus/internal/jsonscan"
)

// isEvent recognizes the records of Bluesky and GNIP that are no new post, though they may have text.
func (j *jsonParser) isEvent(post []jsonscan.Span) bool {
	if post[j.did].Found() && (post[j.kind].Found() || post[j.operation].Found()) {
		return string(j.word(post[j.operation])) != "create" || string(j.word(post[j.collection])) != "app.bsky.feed.post"
	}
	verb := j.word(post[j.verb])
	return len(verb) > 0 && string(verb) != "post" && string(verb) != "share" && !j.has(post, roleText)
}

// applyDialect amends the values of a post where the usual names do not say it all.
func (j *jsonParser) applyDialect(post []jsonscan.Span) {
	b, v := j.batch, j.values
	switch {
	case post[j.authorID].Found(), post[j.references].Found(), post[j.placeID].Found():
		j.expand(post)
	case post[j.key].Found() && !b.plan.fields[roleID].named:
		start := len(b.arena)
		b.arena = append(append(b.arena, "at://"...), j.word(post[j.did])...)
		b.arena = append(append(b.arena, "/app.bsky.feed.post/"...), j.word(post[j.key])...)
		v[roleID] = b.since(start)
	case post[j.verb].Found():
		v[roleID] = bytes.TrimPrefix(v[roleID], []byte("tag:search.twitter.com,2005:"))
		v[roleUser] = bytes.TrimPrefix(v[roleUser], []byte("id:twitter.com:"))
		if string(j.word(post[j.verb])) == "share" {
			v[roleRetweet] = j.word(post[j.verb])
		} else {
			v[roleOriginal] = nil
		}
	case post[j.scraperType].Found():
		// Where a tweet has no point, snscrape gives a corner of its place, even of a country.
		if len(v[rolePlaceType]) > 0 && !geotag.CitySized(v[rolePlaceType]) {
			v[roleLonLat] = nil
		}
	case post[j.account].Found():
		v[roleText], v[roleOriginal] = b.textOfHTML(v[roleText]), b.textOfHTML(v[roleOriginal])
	}
}

// textOfHTML returns the text of a Mastodon status. Inline tags part nothing: they stand inside links and hashtags.
func (b *batch) textOfHTML(markup []byte) []byte {
	if len(markup) == 0 {
		return nil
	}
	start := len(b.arena)
	for tokens := html.NewTokenizer(bytes.NewReader(markup)); !errors.Is(tokens.Err(), io.EOF); {
		switch tokens.Next() {
		case html.TextToken:
			b.arena = append(b.arena, tokens.Text()...)
		case html.StartTagToken, html.SelfClosingTagToken:
			switch name, _ := tokens.TagName(); string(name) {
			case "p", "br", "li", "div", "blockquote", "pre":
				b.arena = append(b.arena, '\n')
			}
		}
	}
	return bytes.TrimSpace(b.since(start))
}

// includes finds the users, tweets and places that come with a response of Twitter's API v2.
// Each list is indexed when it is first needed.
type includes struct{ users, tweets, places directory }

type directory struct {
	entries []directoryEntry // sorted by id
	indexed bool
}

type directoryEntry struct {
	id    []byte
	start int
}

func (in *includes) reset() {
	in.users.indexed, in.tweets.indexed, in.places.indexed = false, false, false
}

// lookUp extracts the object with the given id from a list in the record into j.other.
func (j *jsonParser) lookUp(d *directory, list jsonscan.Slot, id []byte) bool {
	if len(id) == 0 || j.scanner.Kind(j.record[list]) != '[' {
		return false
	}
	if !d.indexed {
		d.entries, d.indexed = d.entries[:0], true
		j.scanner.Elements(int(j.record[list].Start), func(start int) int {
			end := j.scanner.Extract(start, &j.paths, j.other)
			d.entries = append(d.entries, directoryEntry{j.word(j.other[j.id]), start})
			return end
		})
		slices.SortFunc(d.entries, func(a, b directoryEntry) int { return bytes.Compare(a.id, b.id) })
	}
	i, found := slices.BinarySearchFunc(d.entries, id, func(e directoryEntry, id []byte) int { return bytes.Compare(e.id, id) })
	if found {
		j.scanner.Extract(d.entries[i].start, &j.paths, j.other)
	}
	return found
}

// expand fills in what a tweet of API v2 only refers to: its author's location, its place, and the retweeted text.
func (j *jsonParser) expand(post []jsonscan.Span) {
	v, fields := j.values, j.batch.plan.fields
	if v[roleLocation] == nil && !fields[roleLocation].named && j.lookUp(&j.includes.users, j.users, j.word(post[j.authorID])) {
		v[roleLocation] = j.value(j.other, roleLocation)
	}
	if v[roleBox] == nil && fields[roleBox].names != nil && j.lookUp(&j.includes.places, j.places, j.word(post[j.placeID])) {
		v[roleBox], v[rolePlaceType] = j.scanner.Bytes(j.other[j.box]), j.word(j.other[j.placeType])
	}
	if j.scanner.Kind(post[j.references]) != '[' {
		return
	}
	j.scanner.Elements(int(post[j.references].Start), func(start int) int {
		end := j.scanner.Extract(start, &j.paths, j.other)
		if kind := j.word(j.other[j.referenceType]); string(kind) == "retweeted" {
			v[roleRetweet] = kind
			if !fields[roleText].named && (j.has(j.other, roleText) || j.lookUp(&j.includes.tweets, j.tweets, j.word(j.other[j.id]))) {
				v[roleOriginal] = j.value(j.other, roleText)
			}
		}
		return end
	})
}
