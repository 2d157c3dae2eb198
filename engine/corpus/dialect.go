package corpus

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"geokde/engine/corpus/internal/geotag"
	"geokde/engine/internal/jsonscan"
)

// dialect is a platform as one run reads it.
type dialect struct {
	platform
	names             [][]string // by field, best first
	marks             [][]string
	kinds, otherKinds []string
	plain             bool // amend has nothing to do
}

// usualPaths are those of the platforms without marks.
type usualPaths struct {
	of      [roleCount][]string
	authors []string // ids, and then handles
}

// dialectsFor returns those with marks, and last the usual one.
func dialectsFor(o *Options, fields []field) (dialects []*dialect) {
	var usual usualPaths
	all := platforms()
	for _, p := range all {
		for r, list := range p.paths {
			if p.marks == "" && (r == roleHandle || !fields[r].off) {
				usual.of[r] = append(usual.of[r], strings.Fields(list)...)
			}
		}
	}
	usual.authors = slices.Concat(usual.of[roleUser], usual.of[roleHandle])
	if o.NoText { // located points may be inside the original objects
		usual.of[roleLat], usual.of[roleLon] = append(usual.of[roleLat], "geokde.lat"), append(usual.of[roleLon], "geokde.lon")
	}
	for _, p := range append(slices.DeleteFunc(all, func(p platform) bool { return p.marks == "" }), platform{}) {
		dialects = append(dialects, newDialect(p, &usual, fields))
	}
	return dialects
}

func newDialect(p platform, usual *usualPaths, fields []field) *dialect {
	d := &dialect{platform: p, kinds: strings.Fields(p.kinds), otherKinds: strings.Fields(p.otherKinds)}
	d.plain = p.retweetIs+p.idPrefix+p.keyCollection == "" && !p.html && !p.federated && !p.languages && !p.corners && !p.escapes && !d.hasEvents()
	for mark := range strings.FieldsSeq(p.marks) {
		d.marks = append(d.marks, strings.Split(mark, "+"))
	}
	namesOf := func(r role) []string {
		if p.paths[r] == "" {
			return usual.of[r]
		}
		before, after, withUsual := strings.Cut(p.paths[r], "...")
		if !withUsual {
			return strings.Fields(before)
		}
		return slices.Concat(strings.Fields(before), usual.of[r], strings.Fields(after))
	}
	d.names = make([][]string, len(fields))
	for i, f := range fields {
		switch r := role(i); {
		case f.off:
		case f.names != nil:
			d.names[r] = f.names
		case r == roleUser && p.paths[roleUser]+p.paths[roleHandle] == "":
			d.names[r] = usual.authors
		case r == roleUser:
			d.names[r] = slices.Concat(namesOf(roleUser), namesOf(roleHandle))
		default:
			d.names[r] = namesOf(r)
		}
	}
	return d
}

// fits reports whether a record or table that has these paths is of d's platform.
func (d *dialect) fits(has func(path string) bool) bool {
	return d.marks == nil || slices.ContainsFunc(d.marks, func(paths []string) bool {
		return !slices.ContainsFunc(paths, func(path string) bool { return !has(path) })
	})
}

// hasEvents reports whether some records of d are no posts, though they may have text.
func (d *dialect) hasEvents() bool { return len(d.kinds)+len(d.otherKinds) > 0 }

func (d *dialect) isOtherEvent(kind, action []byte) bool {
	isKind := func(k string) bool { return k == string(kind) }
	return len(kind) > 0 && (len(d.kinds) > 0 && !slices.ContainsFunc(d.kinds, isKind) || slices.ContainsFunc(d.otherKinds, isKind)) ||
		len(action) > 0 && string(action) != d.action
}

// amend applies the rules of d's platform to the values of a post.
func (d *dialect) amend(b *batch, v [][]byte, inTable bool) {
	if d.retweetIs != "" && string(v[roleRetweet]) != d.retweetIs {
		v[roleRetweet], v[roleOriginal], v[roleOriginalUser], v[roleOriginalHandle] = nil, nil, nil, nil
	}
	if d.idPrefix != "" {
		v[roleID] = bytes.TrimPrefix(v[roleID], []byte(d.idPrefix))
	}
	if len(v[roleKey]) > 0 {
		start := len(b.arena)
		b.arena = append(append(append(b.arena, "at://"...), v[roleUser]...), '/')
		b.arena = append(append(append(b.arena, d.keyCollection...), '/'), v[roleKey]...)
		v[roleID] = b.since(start)
	}
	for _, r := range [...]role{roleUser, roleReplyUser, roleOriginalUser, roleQuotedUser} {
		if len(v[r]) > 0 && (r != roleUser || !b.plan.fields[r].named) {
			v[r] = d.account(b, v[r], v[roleServer])
		}
	}
	if d.federated && len(v[roleHandle]) > 0 {
		v[roleHandle] = d.account(b, v[roleHandle], v[roleServer])
	}
	if d.html {
		v[roleText], v[roleOriginal] = b.textOfHTML(v[roleText]), b.textOfHTML(v[roleOriginal])
	}
	if d.languages {
		v[roleLang], _, _ = bytes.Cut(v[roleLang], []byte(","))
	}
	if d.escapes && inTable {
		v[roleText], v[roleLocation] = b.unescapeTwarc(v[roleText]), b.unescapeTwarc(v[roleLocation])
	}
	if d.corners && len(v[rolePlaceType]) > 0 {
		if geotag.CitySized(v[rolePlaceType]) {
			b.note(noteCorners, nil)
		} else {
			v[roleLat], v[roleLon], v[roleLonLat], v[rolePair] = nil, nil, nil, nil
		}
	}
}

// account returns the name by which an author goes in every record. The address is on the author's server.
func (d *dialect) account(b *batch, name, address []byte) []byte {
	if record, ok := bytes.CutPrefix(name, []byte("at://")); ok {
		name, _, _ = bytes.Cut(record, []byte("/"))
	}
	_, rest, isURL := bytes.Cut(address, []byte("://"))
	if !d.federated || !isURL || bytes.IndexByte(name, '@') >= 0 {
		return bytes.TrimPrefix(name, []byte(d.userPrefix))
	}
	host, _, _ := bytes.Cut(rest, []byte("/"))
	start := len(b.arena)
	b.arena = append(append(append(b.arena, name...), '@'), host...)
	return b.since(start)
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

// unescapeTwarc undoes what twarc-csv does to text: early versions wrote it as a JSON
// string, which is all ASCII, and later ones write a line break as \n.
func (b *batch) unescapeTwarc(text []byte) []byte {
	start := len(b.arena)
	if last := len(text) - 1; last > 0 && text[0] == '"' && text[last] == '"' &&
		bytes.Count(text, []byte(`"`)) == 2+bytes.Count(text[:last], []byte(`\"`)) {
		b.arena = jsonscan.AppendUnescaped(b.arena, text[1:last])
		return b.since(start)
	}
	for {
		line, rest, more := bytes.Cut(text, []byte(`\n`))
		if b.arena = append(b.arena, line...); !more {
			return b.since(start)
		}
		b.arena, text = append(b.arena, '\n'), rest
	}
}
