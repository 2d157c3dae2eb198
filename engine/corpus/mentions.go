package corpus

import (
	"bytes"
	"slices"
	"strings"

	"geokde/engine/internal/jsonscan"
	"geokde/engine/post"
)

// maxMentions bounds the accounts that one post links to, and with that the cost of finding repeats among them.
const maxMentions = 256

// mentionSlots are the paths within an element of a list: a mentioned account, a run of text, or something included.
type mentionSlots struct {
	paths               jsonscan.Paths
	users, handles      []jsonscan.Slot
	id, acct, url, text jsonscan.Slot
}

const (
	mentionUsers   = "id_str id user_id did features.0.did"
	mentionHandles = "screen_name username"
)

func newMentionSlots() (m mentionSlots) {
	for path := range strings.FieldsSeq(mentionUsers) {
		m.users = append(m.users, m.paths.Add(path))
	}
	for path := range strings.FieldsSeq(mentionHandles) {
		m.handles = append(m.handles, m.paths.Add(path))
	}
	m.id, m.acct, m.url, m.text = m.paths.Add("id"), m.paths.Add("acct"), m.paths.Add("url"), m.paths.Add("text")
	return m
}

// readMentions adds the accounts of a list to the batch's mentions. A string is left to batch.link.
func (j *jsonParser) readMentions(o object) {
	b, list := j.batch, j.first(o, roleMentioned)
	kind := j.scanner.Kind(list)
	if kind != '"' {
		j.values[roleMentioned] = nil
	}
	if kind != '[' {
		return
	}
	first := func(prefix string, slots ...jsonscan.Slot) []byte {
		for _, slot := range slots {
			if word := j.word(j.account[slot]); len(word) > 0 {
				start := len(b.arena)
				b.arena = jsonscan.AppendUnescaped(append(b.arena, prefix...), word)
				return b.since(start)
			}
		}
		return nil
	}
	j.scanner.Elements(int(list.Start), func(start int) int {
		end := j.scanner.Extract(start, &j.mention.paths, j.account)
		var m post.Mention
		switch {
		case j.scanner.Kind(j.account[0]) == '"':
			m.Handle = first("", 0)
		case o.federated:
			m.User = o.account(b, first("", j.mention.acct), first("", j.mention.url))
			m.Handle = m.User
		default:
			m.User, m.Handle = first(o.mentionPrefix, j.mention.users...), first("", j.mention.handles...)
		}
		b.mentions = append(b.mentions, m)
		return end
	})
}

// link gives doc its handle, and its mentions: those of the batch from first on, and those among the values.
// Each account is there once, and the author is not.
func (b *batch) link(doc *Document, v *[roleCount][]byte, first int) {
	doc.Handle = bytes.TrimPrefix(v[roleHandle], []byte("@"))
	if len(v[roleOriginalUser]) > 0 && !bytes.Equal(v[roleOriginalUser], doc.User) && bytes.Equal(v[roleOriginalHandle], doc.Handle) {
		doc.Handle = nil // a feed has named the reposted author, but not the one who reposts
	}
	all := append(b.mentions, post.Mention{User: v[roleReplyUser], Handle: v[roleReplyHandle]},
		post.Mention{User: v[roleOriginalUser], Handle: v[roleOriginalHandle]}, post.Mention{User: v[roleQuotedUser], Handle: v[roleQuotedHandle]})
	for users, handles := v[roleMentionedUsers], v[roleMentioned]; len(users)+len(handles) > 0; {
		var m post.Mention
		m.User, users = cutItem(users)
		if m.Handle, handles = cutItem(handles); len(bytes.Trim(m.Handle, "0123456789.")) == 0 {
			m.Handle = nil // the column is a count
		}
		all = append(all, m)
	}
	kept, self := all[:first], post.Mention{User: doc.User, Handle: doc.Handle}
	for _, m := range all[first:] {
		if !bytes.HasSuffix(doc.User, []byte(".0")) { // pandas makes floats of a column with gaps
			m.User = bytes.TrimSuffix(m.User, []byte(".0"))
		}
		if post.Missing(m.User) || hasExponent(m.User) {
			m.User = nil
		}
		if m.Handle = bytes.TrimPrefix(m.Handle, []byte("@")); post.Missing(m.Handle) {
			m.Handle = nil
		}
		if m.User == nil && m.Handle == nil || sameAccount(m, self) || len(kept)-first == maxMentions {
			continue
		}
		at := slices.IndexFunc(kept[first:], func(other post.Mention) bool { return sameAccount(m, other) })
		switch {
		case at < 0:
			kept = append(kept, m)
		case m.User != nil && m.Handle != nil:
			kept[first+at] = m
		}
	}
	b.mentions, doc.Mentions = kept, slices.Clip(kept[first:])
}

func sameAccount(a, b post.Mention) bool {
	return len(a.User) > 0 && bytes.Equal(a.User, b.User) || len(a.Handle) > 0 && bytes.EqualFold(a.Handle, b.Handle)
}

// cutItem takes the first item off a list in a cell, such as "a b", "a,b" or R's c("a", "b").
func cutItem(list []byte) (item, rest []byte) {
	const between = " ,;|[]()'\""
	list = bytes.TrimLeft(bytes.TrimPrefix(list, []byte("c(")), between)
	if end := bytes.IndexAny(list, between); end >= 0 {
		return list[:end], list[end:]
	}
	return list, nil
}
