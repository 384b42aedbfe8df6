package feed

import "time"

// An Event is one step of a document: a *[Head], an *[Entry] or a *[Problem].
type Event interface{ event() }

func (*Head) event()    {}
func (*Entry) event()   {}
func (*Problem) event() {}

// A Feed is a whole document in memory.
type Feed struct {
	Head
	Entries  []*Entry   `json:"entries,omitempty"`
	Problems []*Problem `json:"problems,omitempty"`
}

// Add takes in one event. A later Head replaces an earlier one.
func (f *Feed) Add(ev Event) {
	switch ev := ev.(type) {
	case *Head:
		f.Head = *ev
	case *Entry:
		f.Entries = append(f.Entries, ev)
	case *Problem:
		f.Problems = append(f.Problems, ev)
	}
}

// A Head is what a document says about itself and its site.
type Head struct {
	Format Format `json:"format,omitempty"`
	ID     string `json:"id,omitempty"`
	// Title, Copyright and Generator are plain text.
	Title string `json:"title,omitempty"`
	// Description is HTML, not sanitized.
	Description string `json:"description,omitempty"`
	Copyright   string `json:"copyright,omitempty"`
	Generator   string `json:"generator,omitempty"`
	Language    string `json:"language,omitempty"`

	// Link is the site's address and Self the document's own.
	Link string `json:"link,omitempty"`
	Self string `json:"self,omitempty"`
	Icon string `json:"icon,omitempty"`

	Published time.Time `json:"published,omitzero"`
	Updated   time.Time `json:"updated,omitzero"`

	Authors      []Person   `json:"authors,omitempty"`
	Contributors []Person   `json:"contributors,omitempty"`
	WebMaster    *Person    `json:"web_master,omitempty"`
	Categories   []Category `json:"categories,omitempty"`
	// Links holds every link, among them WebSub hubs and the pages and
	// archives of RFC 5005. JSON Feed's next_url is a [RelNext] link.
	Links []Link `json:"links,omitempty"`
	Image *Image `json:"image,omitempty"`

	// TTL is the number of minutes for which a copy stays fresh.
	TTL int `json:"ttl,omitzero"`
	// SkipHours (0 to 23) and SkipDays ("Monday") ask readers not to poll then, in UTC.
	SkipHours []int     `json:"skip_hours,omitempty"`
	SkipDays  []string  `json:"skip_days,omitempty"`
	Schedule  *Schedule `json:"schedule,omitempty"`

	Cloud     *Cloud     `json:"cloud,omitempty"`
	TextInput *TextInput `json:"text_input,omitempty"`
	// Rating is a PICS label, and Docs the address of the format's manual.
	Rating string `json:"rating,omitempty"`
	Docs   string `json:"docs,omitempty"`

	// Complete says that an entry absent from this document is gone, and
	// Archive that the document is a page of an archive (RFC 5005).
	Complete bool `json:"complete,omitzero"`
	Archive  bool `json:"archive,omitzero"`
	// Expired says that the feed will never change again (JSON Feed).
	Expired    bool        `json:"expired,omitzero"`
	Tombstones []Tombstone `json:"tombstones,omitempty"`

	Catalogue *Catalogue `json:"catalogue,omitempty"`
	// Pieces is set when a Scrutari info file gives its data in several parts,
	// or inline. Otherwise the data is at the one [RelData] link.
	Pieces []Piece `json:"pieces,omitempty"`

	Modules
}

// An Entry is an item of a feed, a URL of a sitemap, a fiche of a catalogue or
// a feed in a list.
type Entry struct {
	// ID is as the document gives it, never normalized or invented.
	ID string `json:"id,omitempty"`
	// Title is plain text.
	Title string `json:"title,omitempty"`
	// Summary and Content are HTML, not sanitized, with their URLs as written.
	Summary string `json:"summary,omitempty"`
	Content string `json:"content,omitempty"`
	// Base is the xml:base against which the URLs inside Summary and Content
	// resolve. It is empty when the document sets none.
	Base string `json:"base,omitempty"`

	Link     string `json:"link,omitempty"`
	Comments string `json:"comments,omitempty"`
	Image    string `json:"image,omitempty"`

	// Published is when the entry first appeared. It is zero if the document
	// gives no readable date: a guess would reorder entries at every harvest.
	Published time.Time `json:"published,omitzero"`
	Updated   time.Time `json:"updated,omitzero"`
	// Expires is RSS 0.93's expirationDate.
	Expires time.Time `json:"expires,omitzero"`

	Language     string     `json:"language,omitempty"`
	Copyright    string     `json:"copyright,omitempty"`
	Authors      []Person   `json:"authors,omitempty"`
	Contributors []Person   `json:"contributors,omitempty"`
	Categories   []Category `json:"categories,omitempty"`
	// Links holds every link of a feed's entry, Link and the enclosures included.
	Links      []Link      `json:"links,omitempty"`
	Enclosures []Enclosure `json:"enclosures,omitempty"`
	Source     *Source     `json:"source,omitempty"`

	// ChangeFreq and Priority come from a sitemap. Priority is nil when absent,
	// since 0 is a value.
	ChangeFreq string   `json:"changefreq,omitempty"`
	Priority   *float64 `json:"priority,omitempty"`
	Page       *Page    `json:"page,omitempty"`
	// Feed is the feed's address when the entry is in a list; Link is then its
	// site, and in OPML the first category is its folder.
	Feed    string   `json:"feed,omitempty"`
	Listing *Listing `json:"listing,omitempty"`
	// Fiche is set in a catalogue, where ID is the fiche's URI.
	Fiche *Fiche `json:"fiche,omitempty"`

	Modules
}
