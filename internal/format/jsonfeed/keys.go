package jsonfeed

// The keys of a feed, an item, an author, a hub and an attachment.
const (
	keyVersion     = "version"
	keyTitle       = "title"
	keyHomePageURL = "home_page_url"
	keyFeedURL     = "feed_url"
	keyDescription = "description"
	keyNextURL     = "next_url"
	keyIcon        = "icon"
	keyFavicon     = "favicon"
	keyAuthor      = "author"
	keyAuthors     = "authors"
	keyLanguage    = "language"
	keyExpired     = "expired"
	keyHubs        = "hubs"
	keyItems       = "items"

	keyID            = "id"
	keyURL           = "url"
	keyExternalURL   = "external_url"
	keyContentHTML   = "content_html"
	keyContentText   = "content_text"
	keySummary       = "summary"
	keyImage         = "image"
	keyBannerImage   = "banner_image"
	keyDatePublished = "date_published"
	keyDateModified  = "date_modified"
	keyTags          = "tags"
	keyAttachments   = "attachments"

	keyType     = "type"
	keyName     = "name"
	keyMimeType = "mime_type"
	keySize     = "size_in_bytes"
	keyDuration = "duration_in_seconds"
)
