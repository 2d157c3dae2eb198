package corpus

import (
	"fmt"
	"slices"
	"strings"
)

// role is what a field means for a document.
type role int

const (
	roleID role = iota
	roleText
	roleUser
	roleLocation
	roleLang
	roleOriginal // the whole text of the post that was retweeted
	roleTitle    // goes before the text
	roleKind     // of event, where a platform has others than posts
	roleAction   // what the event does to the post
	roleKey      // the post's name among its author's
	roleServer   // an address on the author's server

	roleTime // read if Options.Times is set
	roleZone

	roleHandle // read if Options.Links is set, down to roleMentioned
	roleReplyUser
	roleReplyHandle
	roleOriginalUser
	roleOriginalHandle
	roleQuotedUser
	roleQuotedHandle
	roleMentionedUsers // a list of ids, in the order of the handles in roleMentioned
	roleMentioned      // a list of handles or accounts; from here on, a value may be a list or an object

	roleRetweet        // marks a retweet, unless it is empty or false
	roleRetweetOrCount // likewise, unless it is a number

	roleLat // read if Options.Geotags is set
	roleLon
	roleLonLat
	roleLatLon
	rolePair // two coordinates, in an order that the field's name does not tell
	roleBox
	rolePlaceType

	roleCount // the fields of Options.Features and Options.Keep follow, and then the parts of a joined text
)

// wanted reports whether a run with these options reads r.
func (o *Options) wanted(r role) bool {
	switch {
	case r >= roleLat:
		return o.Geotags
	case r >= roleHandle && r <= roleMentioned:
		return o.Links
	case r == roleTime || r == roleZone:
		return o.Times
	}
	return true
}

// field is something to look for in every record.
type field struct {
	names []string // the user's own, which replace those of every platform
	off   bool
	named bool // it has to be there
	flag  string
}

// fieldsFor returns one field for each role, then those for Features, Keep and the parts of the text.
func fieldsFor(o *Options) []field {
	fields := new([roleCount]field)[:]
	for r := range roleCount {
		fields[r].off = !o.wanted(r)
	}
	choose := func(r role, flag, name string) {
		if name != "" && !fields[r].off {
			fields[r] = field{names: []string{name}, named: true, flag: flag}
		}
	}
	choose(roleID, "--id-field", o.Fields.ID)
	choose(roleText, "--text-field", o.Fields.Text)
	choose(roleUser, "--user-field", o.Fields.User)
	choose(roleLocation, "--location-field", o.Fields.Location)
	choose(roleLang, "--lang-field", o.Fields.Lang)
	choose(roleTime, "--time-field", o.Fields.Time)
	choose(roleLat, "--lat-field", o.Fields.Lat)
	choose(roleLon, "--lon-field", o.Fields.Lon)
	fields[roleOriginal].off, fields[roleTitle].off = fields[roleText].named, fields[roleText].named
	fields[roleKey].off, fields[roleServer].off = fields[roleID].named, fields[roleUser].named
	if fields[roleLat].named || fields[roleLon].named {
		for r := roleLonLat; r < roleCount; r++ {
			fields[r].off = true
		}
		// The two halves of one field, which a table may hold as "48.9, 2.4".
		if pair, ok := strings.CutSuffix(o.Fields.Lat, ".0"); ok && o.Fields.Lon == pair+".1" {
			fields[roleLatLon] = field{names: []string{pair}}
		} else if pair, ok := strings.CutSuffix(o.Fields.Lon, ".0"); ok && o.Fields.Lat == pair+".1" {
			fields[roleLonLat] = field{names: []string{pair}}
		}
	}
	for _, name := range o.Features {
		fields = append(fields, field{names: []string{name}, named: !o.FeaturesOptional, flag: "--feature"})
	}
	for _, name := range o.Keep {
		fields = append(fields, field{names: []string{name}, named: true, flag: "--keep"})
	}
	if strings.Contains(o.Fields.Text, ",") {
		for name := range strings.SplitSeq(o.Fields.Text, ",") {
			if name = strings.TrimSpace(name); name != "" {
				fields = append(fields, field{names: []string{name}, named: true, flag: "--text-field"})
			}
		}
	}
	return fields
}

// firstPart is where the parts of a joined text start among the fields.
func (p *plan) firstPart() role { return roleCount + role(len(p.Features)+len(p.Keep)) }

// mustBeMentioned reports whether lacking asks about r, and is content with an empty value.
func (p *plan) mustBeMentioned(r role) bool {
	if r == roleUser && p.NeedUser {
		return false // an author has to be given, not just a field for one
	}
	return p.fields[r].named || r == roleText || r == roleTitle || r == roleLocation || r >= roleLat && p.Geotags
}

// readsProfiles reports whether a record without text is a document if it has a profile's location.
func (p *plan) readsProfiles() bool { return !p.NoText && !p.fields[roleText].named }

// lacking returns an error for the first field that the run needs and has does not report.
// The noun is what the input calls its fields.
func (p *plan) lacking(noun string, has func(role) bool) error {
	// A column's own name may have commas in it.
	joined := int(p.firstPart()) < len(p.fields) && !has(roleText)
	hasPair := has(roleLonLat) || has(roleLatLon) || has(rolePair)
	for i, f := range p.fields {
		switch r := role(i); {
		case r == roleText && joined, r >= p.firstPart() && !joined, (r == roleLat || r == roleLon) && hasPair:
		case f.named && !has(r):
			return fmt.Errorf("there is no %s %q; check %s", noun, f.names[0], f.flag)
		}
	}
	switch {
	case !p.NoText && !joined && !slices.ContainsFunc([]role{roleText, roleTitle, roleLocation}, has):
		return fmt.Errorf("there is no text %s; name it with --text-field, or use --format text for one document a line", noun)
	case p.NeedUser && !has(roleUser):
		return fmt.Errorf("no %s gives the author; name one with --user-field", noun)
	case !p.Geotags, p.GeotagsOptional, has(roleLat) && has(roleLon), hasPair, has(roleBox):
		return nil
	}
	return fmt.Errorf("there are no latitude and longitude %ss; name them with --lat-field and --lon-field", noun)
}
