package corpus

import "strings"

// platform says where a service or a collection tool puts the parts of a post. Its paths
// serve JSON, and as column names they serve CSV, Excel and Parquet.
type platform struct {
	// marks are the paths that give a record or a table away: any of them, where a+b asks for both.
	// A platform without marks adds its paths to the usual ones, which are tried on every record.
	marks string
	// paths lists each role's, best first. With marks they replace the usual ones, for which "..." stands.
	paths paths
	// threads are the paths of further posts inside a post.
	threads string

	// An event is a post if its roleKind is among kinds and not among otherKinds, and its roleAction is action.
	// What is empty, here or in the record, does not count.
	kinds, otherKinds, action string

	retweetIs            string // the one value of roleRetweet that marks a retweet
	idPrefix, userPrefix string // are cut off
	mentionPrefix        string // is missing from the ids of mentioned accounts
	keyCollection        string // makes an at:// address of roleKey

	html      bool // the text is HTML
	runs      bool // the text may be a list of strings and of objects with a text
	federated bool // an account's name is unique only on its server
	languages bool // roleLang is a list
	corners   bool // a post without a point has a corner of its place's box instead
	escapes   bool // in a table, the text has backslash escapes
}

type paths map[role]string

// under puts each of the prefixes before each of the paths.
func under(prefixes, paths string) (joined string) {
	for prefix := range strings.FieldsSeq(prefixes) {
		for path := range strings.FieldsSeq(paths) {
			joined += " " + prefix + "." + path
		}
	}
	return joined + " "
}

// platforms describes them all. The first whose marks fit is taken.
func platforms() []platform {
	return []platform{
		twitterV1(), twitterV2(), apify(), scraped(), otherTables(),
		graphQL(), gnip(), twscrape(), snscrape(), twarcCSV(), twint(), hydrator(), kaggle(),
		jetstream(), blueskyFeed(), blueskyPost(), mastodonStream(), mastodon(), reddit(), telegram(), geoJSON(),
	}
}

// wrappers hold a post, a list of posts, or another wrapper.
const wrappers = "data tweet statuses results tweets posts post features items records _source " +
	"payload feed thread messages children hits chats left_chats list users"

// flattenedWrappers may start the name of every column of a table.
const flattenedWrappers = "data payload tweet _source"

// notices mark a record without text as no post.
const notices = "delete scrub_geo status_withheld user_withheld user_delete user_undelete user_protect user_unprotect " +
	"user_suspend user_unsuspend user_profile_modification withheld drop undrop tweet_edit disconnect friends friends_str " +
	"direct_message target_object connection_issue"

// weakNotices do the same, unless there are posts somewhere inside the record.
const weakNotices = "limit warning event control meta info includes noResults"

// blueskyRecord describes app.bsky.feed.post, which lies at one of the given paths.
func blueskyRecord(record string, more paths) paths {
	more[roleText] = under(record, "text") + "..."
	more[roleLang] = under(record, "langs.0 langs") + "..."
	more[roleTime] += under(record, "createdAt created_at") + "..."
	more[roleReplyUser] = under(record, "reply.parent.uri")
	more[roleQuotedUser] = under(record, "embed.record.uri embed.record.record.uri")
	more[roleMentioned] = under(record, "facets")
	return more
}

// jetstream covers both versions. The second has no commit object, and comes in a payload.
func jetstream() platform {
	const collection = "app.bsky.feed.post"
	return platform{
		marks: "did+commit.collection did+collection did+time_us did+seq did+kind",
		kinds: collection + " commit", action: "create", keyCollection: collection, languages: true,
		paths: blueskyRecord("commit.record record", paths{
			roleKind:   "commit.collection collection kind $type",
			roleAction: "commit.operation operation",
			roleKey:    "commit.rkey rkey",
			roleUser:   "did",
			roleTime:   "time_us time", // createdAt is whatever the author's program says
		}),
	}
}

func blueskyFeed() platform {
	return platform{
		marks: "post.record.text", threads: "parent replies", retweetIs: "app.bsky.feed.defs#reasonRepost", languages: true,
		paths: blueskyRecord("post.record", paths{
			roleID:             "reason.uri post.uri",
			roleUser:           "reason.by.did post.author.did",
			roleHandle:         "reason.by.handle post.author.handle",
			roleTime:           "reason.indexedAt",
			roleRetweet:        "reason.$type reason.py_type",
			roleOriginalUser:   "post.author.did",
			roleOriginalHandle: "post.author.handle",
		}),
	}
}

func blueskyPost() platform {
	return platform{marks: "record.text commit.record.text uri+value.text", languages: true, paths: blueskyRecord("record commit.record value", paths{
		roleUser:   "author.did ... uri",
		roleHandle: "author.handle ...",
	})}
}

// mastodonStream is an event whose payload is a status, as a string of JSON.
func mastodonStream() platform {
	return platform{
		marks: "event+payload event+stream", paths: paths{roleKind: "event"},
		otherKinds: "delete status.update notification notifications_merged conversation filters_changed " +
			"announcement announcement.reaction announcement.delete encrypted_message",
	}
}

// mastodon names authors by their address, since every server numbers the accounts that it knows in its own way.
func mastodon() platform {
	return platform{marks: "account.acct account.id+spoiler_text", html: true, federated: true, paths: paths{
		roleUser:         "account.acct account.url account.id",
		roleHandle:       "account.acct",
		roleServer:       "account.url account.uri uri url",
		roleOriginal:     "reblog.content",
		roleOriginalUser: "reblog.account.acct",
		roleQuotedUser:   "quote.quoted_status.account.acct",
	}}
}

func reddit() platform {
	return platform{marks: "selftext subreddit", threads: "replies", paths: paths{
		roleText:     "selftext ...",
		roleTitle:    "title",
		roleLocation: "user_location profile_location location",
		roleTime:     "created_utc ...",
	}}
}

// telegram is the export of Telegram Desktop.
func telegram() platform {
	return platform{
		marks: "from_id date_unixtime text_entities actor_id+action actor+action+type", otherKinds: "service", mentionPrefix: "user", runs: true,
		paths: paths{
			roleKind:      "type",
			roleUser:      "from_id from_id.user_id from_id.channel_id ...",
			roleTime:      "date_unixtime ...", // date is in the exporter's zone
			roleRetweet:   "forwarded_from",
			roleMentioned: "text_entities",
			roleLat:       "location_information.latitude ...",
			roleLon:       "location_information.longitude ...",
		},
	}
}

func geoJSON() platform {
	return platform{marks: "properties", paths: paths{
		roleID:       "..." + under("properties", "id_str tweet_id id"),
		roleText:     "..." + under("properties", "full_text text tweet content body message"),
		roleUser:     under("properties", "user_id author_id") + "...",
		roleHandle:   under("properties", "screen_name username user author") + "...",
		roleLocation: under("properties", "user_location profile_location") + "...",
		roleLang:     under("properties", "lang language") + "...",
		roleTime:     under("properties", "created_at timestamp date time") + "...",
	}}
}
