package corpus

import (
	"fmt"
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
	roleRetweet  // marks a retweet, unless it is empty or false
	roleTime
	roleHandle
	roleReplyUser
	roleReplyHandle
	roleLat
	roleLon
	roleLonLat
	roleLatLon
	roleBox
	rolePlaceType
	roleCount // the fields named by Options.Features and Options.Keep follow
)

// usualNames lists, best first, where collection tools put each role. They serve as paths in
// JSON and as column names, where case and punctuation do not matter: user.id is also User_ID.
var usualNames = [roleCount]string{
	roleID: "id_str tweet_id status_id id post_id uri _id properties.id",
	roleText: "note_tweet.text extended_tweet.full_text long_object.body full_text text tweet_text tweet rawContent content body " +
		"commit.record.text record.text message status_text post_text tweet_content properties.text",
	roleUser: "user.id_str user.id author_id author.id actor.id account.id user_id_str user_id from_user_id did author.did " +
		"user.screen_name user.username author.username screen_name user_screen_name username from_user handle user author",
	roleLocation: "user.location author.location actor.location.displayName user_location profile_location location",
	roleLang:     "lang twitter_lang language tweet_language commit.record.langs.0 record.langs.0",
	roleOriginal: "retweeted_status.note_tweet.text retweeted_status.extended_tweet.full_text retweeted_status.full_text " +
		"retweeted_status.text retweetedTweet.rawContent retweetedTweet.content object.long_object.body object.body " +
		"reblog.content retweet_text",
	roleRetweet: "is_retweet retweet retweeted_status retweetedTweet reblog retweet_id retweet_status_id retweeted_status_id " +
		"retweeted_user_id referenced_tweets.retweeted.id",
	roleTime:        "created_at postedTime commit.record.createdAt created_utc tweet_created timestamp date time",
	roleHandle:      "user.screen_name user.username author.username screen_name user_screen_name username",
	roleReplyUser:   "in_reply_to_user_id_str in_reply_to_user_id",
	roleReplyHandle: "in_reply_to_screen_name",
	roleLat:         "lat latitude geo.lat geo.latitude",
	roleLon:         "lon lng long longitude geo.lon geo.lng geo.longitude",
	roleLonLat:      "coordinates.coordinates geo.coordinates.coordinates geometry.coordinates coordinates coords_coords",
	roleLatLon:      "geo.coordinates geo_coords tweet_coord latlon latlng geo",
	roleBox:         "place.bounding_box.coordinates geo.geo.bbox location.geo.coordinates place.bounding_box bbox_coords",
	rolePlaceType:   "place.place_type geo.place_type location.twitter_place_type place.type place_type",
}

// field is something to look for in every record.
type field struct {
	names []string // best first; none if the field is not wanted
	named bool     // by the user, so that it has to be there
	flag  string
}

// fieldsFor returns one field for each role, then those for Features and Keep.
func fieldsFor(o *Options) []field {
	fields := new([roleCount]field)[:]
	for r := range roleCount {
		if r < roleTime || r == roleTime && o.Times || r > roleTime && r < roleLat && o.Links || r >= roleLat && o.Geotags {
			fields[r].names = strings.Fields(usualNames[r])
		}
	}
	if o.NoText && o.Geotags { // located points may be inside the original objects
		fields[roleLat].names = append(fields[roleLat].names, "geokde.lat")
		fields[roleLon].names = append(fields[roleLon].names, "geokde.lon")
	}
	choose := func(r role, flag, name string) {
		fields[r].flag = flag
		if name != "" && fields[r].names != nil {
			fields[r].names, fields[r].named = []string{name}, true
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
	if fields[roleText].named {
		fields[roleOriginal].names = nil
	}
	if fields[roleLat].named || fields[roleLon].named {
		clear(fields[roleLonLat:])
	}
	for _, name := range o.Features {
		fields = append(fields, field{[]string{name}, !o.FeaturesOptional, "--feature"})
	}
	for _, name := range o.Keep {
		fields = append(fields, field{[]string{name}, true, "--keep"})
	}
	return fields
}

// mustBeMentioned reports whether lacking asks about r, and is content with an empty value.
func (p *plan) mustBeMentioned(r role) bool {
	if r == roleUser && p.NeedUser {
		return false // an author has to be given, not just a field for one
	}
	return p.fields[r].named || r == roleText || r >= roleLat && p.Geotags
}

// lacking returns an error for the first field that the run needs and has does not report.
// The noun is what the input calls its fields.
func (p *plan) lacking(noun string, has func(role) bool) error {
	for r, f := range p.fields {
		if f.named && !has(role(r)) {
			return fmt.Errorf("there is no %s %q; check %s", noun, f.names[0], f.flag)
		}
	}
	switch {
	case !p.NoText && !has(roleText):
		return fmt.Errorf("there is no text %s; name it with --text-field, or use --format text for one document a line", noun)
	case p.NeedUser && !has(roleUser):
		return fmt.Errorf("no %s gives the author; name one with --user-field", noun)
	case !p.Geotags, has(roleLat) && has(roleLon), has(roleLonLat), has(roleLatLon), has(roleBox):
		return nil
	}
	return fmt.Errorf("there are no latitude and longitude %ss; name them with --lat-field and --lon-field", noun)
}
