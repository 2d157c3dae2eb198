package corpus

func twitterV1() platform {
	return platform{paths: paths{
		roleID:             "id_str",
		roleText:           "note_tweet.text note_post.text extended_tweet.full_text full_text",
		roleUser:           "user.id_str user.id",
		roleHandle:         "user.screen_name",
		roleLocation:       "user.location",
		roleTime:           "created_at timestamp_ms",
		roleRetweet:        "retweeted_status",
		roleOriginal:       under("retweeted_status", "note_tweet.text extended_tweet.full_text full_text text"),
		roleOriginalUser:   under("retweeted_status.user", "id_str id"),
		roleOriginalHandle: "retweeted_status.user.screen_name",
		roleQuotedUser:     under("quoted_status.user", "id_str id"),
		roleQuotedHandle:   "quoted_status.user.screen_name",
		roleReplyUser:      "in_reply_to_user_id_str in_reply_to_user_id",
		roleReplyHandle:    "in_reply_to_screen_name",
		roleMentioned:      "extended_tweet.entities.user_mentions entities.user_mentions",
		roleLonLat:         "coordinates.coordinates",
		roleLatLon:         "geo.coordinates",
		roleBox:            "place.bounding_box.coordinates place.bounding_box",
		rolePlaceType:      "place.place_type",
	}}
}

// twitterV2 also has the columns of twarc-csv. See includes for what a post only refers to.
func twitterV2() platform {
	return platform{paths: paths{
		roleUser:           "author_id author.id",
		roleHandle:         "author.username",
		roleLocation:       "author.location",
		roleRetweet:        "retweeted_user_id referenced_tweets.retweeted.id",
		roleOriginalUser:   "retweeted_user_id",
		roleOriginalHandle: "retweeted_username",
		roleQuotedUser:     "quoted_user_id",
		roleQuotedHandle:   "quoted_username",
		roleReplyHandle:    "in_reply_to_username",
		roleMentioned:      under("note_tweet note_post", "entities.mentions") + "entities.mentions",
		roleLonLat:         "geo.coordinates.coordinates",
		roleBox:            "geo.geo.bbox",
		rolePlaceType:      "geo.place_type",
	}}
}

func apify() platform {
	const original, quoted = "retweet retweeted_tweet", "quote quoted_tweet"
	return platform{paths: paths{
		roleText:           "fullText",
		roleTime:           "createdAt",
		roleRetweet:        "isRetweet retweeted_tweet",
		roleOriginal:       under(original, "fullText text"),
		roleOriginalUser:   under(original, "author.id"),
		roleOriginalHandle: under(original, "author.username"),
		roleQuotedUser:     under(quoted, "author.id"),
		roleQuotedHandle:   under(quoted, "author.username"),
		roleReplyUser:      "inReplyToUserId",
		roleReplyHandle:    "inReplyToUsername",
	}}
}

// scraped has what snscrape and twscrape share.
func scraped() platform {
	return platform{paths: paths{
		roleHandle:         "user.username",
		roleRetweet:        "retweetedTweet",
		roleOriginal:       under("retweetedTweet", "rawContent content"),
		roleOriginalUser:   "retweetedTweet.user.id",
		roleOriginalHandle: "retweetedTweet.user.username",
		roleQuotedUser:     "quotedTweet.user.id",
		roleQuotedHandle:   "quotedTweet.user.username",
		roleReplyUser:      "inReplyToUser.id",
		roleReplyHandle:    "inReplyToUser.username",
		roleMentioned:      "mentionedUsers",
		roleLat:            "coordinates.latitude",
		roleLon:            "coordinates.longitude",
		rolePlaceType:      "place.type",
	}}
}

// otherTables has the columns of rtweet, 4CAT, Hydrator and Kaggle, and those that people choose themselves.
func otherTables() platform {
	return platform{paths: paths{
		roleID:             "tweet_id status_id id post_id uri _id",
		roleText:           "text tweet_text tweet rawContent content body message status_text post_text tweet_content",
		roleUser:           "actor.id account.id user_id_str user_id from_user_id did author.did",
		roleHandle:         "screen_name user_screen_name username from_user handle user author",
		roleLocation:       "user_location author_location profile_location location",
		roleLang:           "lang language tweet_language language_guess",
		roleTime:           "tweet_created tweet_created_at created_time created_utc unix_timestamp timestamp datetime date_time date created time",
		roleRetweet:        "is_retweet retweet_id retweet_status_id retweeted_status_id",
		roleRetweetOrCount: "retweet reblog",
		roleOriginal:       "retweet_text",
		roleOriginalUser:   "retweet_user_id",
		roleOriginalHandle: "retweet_screen_name retweeted_user",
		roleQuotedHandle:   "quoted_screen_name quoted_user",
		roleReplyUser:      "reply_to_user_id",
		roleReplyHandle:    "reply_to_screen_name replied_user",
		roleMentioned:      "mentions_screen_name user_mentions mentions",
		roleMentionedUsers: "mentions_user_id",
		roleLat:            "lat latitude geo.lat geo.latitude",
		roleLon:            "lon lng long longitude geo.lon geo.lng geo.longitude",
		roleLonLat:         "geometry.coordinates coords_coords lonlat lnglat",
		roleLatLon:         "geo_coords tweet_coord latlon latlng geo",
		rolePair:           "coordinates",
		roleBox:            "bbox_coords",
		rolePlaceType:      "place_type",
	}}
}

// graphQL is what X's own site loads, as Zeeschuimer and 4CAT save it.
func graphQL() platform {
	const (
		text     = "note_tweet.note_tweet_results.result.text legacy.full_text"
		user     = "legacy.user_id_str core.user_results.result.rest_id"
		handle   = "core.user_results.result.core.screen_name core.user_results.result.legacy.screen_name"
		original = "legacy.retweeted_status_result.result legacy.retweeted_status_result.result.tweet"
		quoted   = "quoted_status_result.result quoted_status_result.result.tweet"
	)
	return platform{marks: "legacy.full_text", paths: paths{
		roleID:             "rest_id legacy.id_str ...",
		roleText:           text,
		roleUser:           user + " ...",
		roleHandle:         handle + " ...",
		roleLocation:       under("core.user_results.result", "location.location legacy.location") + "...",
		roleLang:           "legacy.lang",
		roleTime:           "legacy.created_at",
		roleRetweet:        "legacy.retweeted_status_result",
		roleOriginal:       under(original, text),
		roleOriginalUser:   under(original, user),
		roleOriginalHandle: under(original, handle),
		roleQuotedUser:     under(quoted, user),
		roleQuotedHandle:   under(quoted, handle),
		roleReplyUser:      "legacy.in_reply_to_user_id_str",
		roleReplyHandle:    "legacy.in_reply_to_screen_name",
		roleMentioned:      "note_tweet.note_tweet_results.result.entity_set.user_mentions legacy.entities.user_mentions",
		roleLonLat:         "legacy.coordinates.coordinates",
		roleLatLon:         "legacy.geo.coordinates",
		roleBox:            "legacy.place.bounding_box.coordinates",
		rolePlaceType:      "legacy.place.place_type",
	}}
}

func gnip() platform {
	return platform{
		marks: "verb+object verb+actor.id verb+body", kinds: "post share", retweetIs: "share",
		idPrefix: "tag:search.twitter.com,2005:", userPrefix: "id:twitter.com:",
		paths: paths{
			roleKind:           "verb",
			roleText:           "long_object.body body",
			roleHandle:         "actor.preferredUsername",
			roleLocation:       "actor.location.displayName",
			roleLang:           "twitter_lang",
			roleTime:           "postedTime",
			roleRetweet:        "verb",
			roleOriginal:       under("object", "long_object.body body"),
			roleOriginalUser:   "object.actor.id",
			roleOriginalHandle: "object.actor.preferredUsername",
			roleQuotedUser:     "twitter_quoted_status.actor.id",
			roleQuotedHandle:   "twitter_quoted_status.actor.preferredUsername",
			roleMentioned:      "long_object.twitter_entities.user_mentions twitter_entities.user_mentions",
			roleBox:            "location.geo.coordinates",
			rolePlaceType:      "location.twitter_place_type",
		},
	}
}

// twscrape passes for snscrape, but its points are the post's own.
func twscrape() platform { return platform{marks: "_type+id_str rawContent+id_str"} }

func snscrape() platform {
	return platform{marks: "_type coordinates._type renderedContent tcooutlinks", corners: true}
}

func twarcCSV() platform {
	return platform{marks: "author_id+conversation_id+author.username", escapes: true}
}

func twint() platform {
	return platform{marks: "user_rt_id+near+place", paths: paths{
		roleZone:      "timezone",
		roleMentioned: "mentions reply_to",
		roleLatLon:    "place", // geo is the centre of the search
	}}
}

func hydrator() platform {
	return platform{marks: "retweet_id+user_location tweet_url+user_screen_name", paths: paths{roleLonLat: "coordinates ..."}}
}

// kaggle is the layout of its sets of labelled tweets.
func kaggle() platform {
	return platform{marks: "tweet_id+name", paths: paths{roleHandle: "... name"}}
}
