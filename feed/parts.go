package feed

import "time"

// A Person is an author, a contributor or a contact.
type Person struct {
	Name  string `json:"name,omitempty"`
	Email string `json:"email,omitempty"`
	URL   string `json:"url,omitempty"`
}

// A Category is a keyword, or in a list of feeds a folder's path.
type Category struct {
	Term   string `json:"term,omitempty"`
	Scheme string `json:"scheme,omitempty"`
	Label  string `json:"label,omitempty"`
}

// A Link points from a document or an entry to a related resource.
type Link struct {
	Href     string `json:"href,omitempty"`
	Rel      string `json:"rel,omitempty"`
	Type     string `json:"type,omitempty"`
	Title    string `json:"title,omitempty"`
	Language string `json:"hreflang,omitempty"`
	Length   int64  `json:"length,omitzero"`
}

// The link relations that Sheaf acts on.
const (
	RelAlternate   = "alternate"
	RelSelf        = "self"
	RelEnclosure   = "enclosure"
	RelRelated     = "related"
	RelReplies     = "replies"
	RelHub         = "hub"
	RelNext        = "next"
	RelPrevArchive = "prev-archive"
)

// FirstLink returns the address of the first link with the relation, or "".
func FirstLink(links []Link, rel string) string {
	for _, l := range links {
		if l.Rel == rel {
			return l.Href
		}
	}
	return ""
}

// An Enclosure is a file attached to an entry. Length is in bytes, 0 if unknown.
type Enclosure struct {
	URL    string `json:"url,omitempty"`
	Type   string `json:"type,omitempty"`
	Length int64  `json:"length,omitzero"`
}

// A Source is the feed from which an entry was copied.
type Source struct {
	Title string `json:"title,omitempty"`
	URL   string `json:"url,omitempty"`
}

// An Image is a site's logo.
type Image struct {
	URL         string `json:"url,omitempty"`
	Title       string `json:"title,omitempty"`
	Link        string `json:"link,omitempty"`
	Description string `json:"description,omitempty"`
	Width       int    `json:"width,omitzero"`
	Height      int    `json:"height,omitzero"`
}

// A Cloud is where to register for rssCloud notifications.
type Cloud struct {
	Domain    string `json:"domain,omitempty"`
	Port      int    `json:"port,omitzero"`
	Path      string `json:"path,omitempty"`
	Procedure string `json:"procedure,omitempty"`
	Protocol  string `json:"protocol,omitempty"`
}

// A TextInput is a one-field form, usually the site's search.
type TextInput struct {
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	Name        string `json:"name,omitempty"`
	Link        string `json:"link,omitempty"`
}

// A Tombstone says that the entry whose ID is Ref was deleted (RFC 6721).
// An entry updated after When has been published again.
type Tombstone struct {
	Ref     string    `json:"ref,omitempty"`
	When    time.Time `json:"when,omitzero"`
	By      *Person   `json:"by,omitempty"`
	Comment string    `json:"comment,omitempty"`
}

// A Schedule says how often a feed changes (the syndication module, sy).
type Schedule struct {
	// Period is hourly, daily, weekly, monthly or yearly.
	Period string `json:"period,omitempty"`
	// Frequency is the number of updates in each period.
	Frequency int       `json:"frequency,omitzero"`
	Base      time.Time `json:"base,omitzero"`
}

// Interval returns the time between updates, with the module's defaults: once, daily.
func (s Schedule) Interval() time.Duration {
	const day = 24 * time.Hour
	period := day
	switch s.Period {
	case "hourly":
		period = time.Hour
	case "weekly":
		period = 7 * day
	case "monthly":
		period = 30 * day
	case "yearly":
		period = 365 * day
	}
	return period / time.Duration(max(s.Frequency, 1))
}
