package feed

import "time"

// ITunes holds Apple's podcast elements, of a show or of an episode.
type ITunes struct {
	Title    string `json:"title,omitempty"`
	Author   string `json:"author,omitempty"`
	Subtitle string `json:"subtitle,omitempty"`
	Summary  string `json:"summary,omitempty"`
	Image    string `json:"image,omitempty"`
	Keywords string `json:"keywords,omitempty"`
	// Explicit, Block, Complete and ClosedCaptioned are as written: their
	// spellings ("yes", "true", "clean") have changed over the years.
	Explicit        string `json:"explicit,omitempty"`
	Block           string `json:"block,omitempty"`
	Complete        string `json:"complete,omitempty"`
	ClosedCaptioned string `json:"closed_captioned,omitempty"`

	// Type is episodic or serial.
	Type       string           `json:"type,omitempty"`
	Owner      *Person          `json:"owner,omitempty"`
	Categories []ITunesCategory `json:"categories,omitempty"`
	NewFeedURL string           `json:"new_feed_url,omitempty"`

	// Seconds is the episode's duration.
	Seconds int `json:"duration,omitzero"`
	Season  int `json:"season,omitzero"`
	Episode int `json:"episode,omitzero"`
	// EpisodeType is full, trailer or bonus.
	EpisodeType string `json:"episode_type,omitempty"`
	Order       int    `json:"order,omitzero"`
}

// An ITunesCategory is one of Apple's categories.
type ITunesCategory struct {
	Text          string           `json:"text,omitempty"`
	Subcategories []ITunesCategory `json:"subcategories,omitempty"`
}

// Podcast holds Podcasting 2.0 elements, of a show or of an episode.
// Those without a field, such as liveItem, are among the Extensions.
type Podcast struct {
	GUID                string             `json:"guid,omitempty"`
	Medium              string             `json:"medium,omitempty"`
	Locked              *PodcastLock       `json:"locked,omitempty"`
	Funding             []PodcastLink      `json:"funding,omitempty"`
	License             *PodcastLink       `json:"license,omitempty"`
	Persons             []PodcastPerson    `json:"persons,omitempty"`
	Locations           []PodcastLocation  `json:"locations,omitempty"`
	Trailers            []PodcastTrailer   `json:"trailers,omitempty"`
	Values              []PodcastValue     `json:"values,omitempty"`
	Texts               []PodcastText      `json:"texts,omitempty"`
	Transcripts         []PodcastFile      `json:"transcripts,omitempty"`
	Chapters            *PodcastFile       `json:"chapters,omitempty"`
	Soundbites          []PodcastSoundbite `json:"soundbites,omitempty"`
	Season              *PodcastNumber     `json:"season,omitempty"`
	Episode             *PodcastNumber     `json:"episode,omitempty"`
	AlternateEnclosures []PodcastEnclosure `json:"alternate_enclosures,omitempty"`
}

// A PodcastLock says, with "yes", that other hosts must not import the show.
type PodcastLock struct {
	Value string `json:"value,omitempty"`
	Owner string `json:"owner,omitempty"`
}

// A PodcastLink is a label and its address.
type PodcastLink struct {
	Text string `json:"text,omitempty"`
	URL  string `json:"url,omitempty"`
}

// A PodcastPerson is a host, a guest or one of the crew.
type PodcastPerson struct {
	Name  string `json:"name,omitempty"`
	Role  string `json:"role,omitempty"`
	Group string `json:"group,omitempty"`
	Image string `json:"image,omitempty"`
	URL   string `json:"url,omitempty"`
}

// A PodcastLocation is a place that the show is about or made in.
type PodcastLocation struct {
	Name    string `json:"name,omitempty"`
	Rel     string `json:"rel,omitempty"`
	Geo     string `json:"geo,omitempty"`
	OSM     string `json:"osm,omitempty"`
	Country string `json:"country,omitempty"`
}

// A PodcastTrailer advertises a show or a season.
type PodcastTrailer struct {
	Title     string    `json:"title,omitempty"`
	URL       string    `json:"url,omitempty"`
	Published time.Time `json:"published,omitzero"`
	Length    int64     `json:"length,omitzero"`
	Type      string    `json:"type,omitempty"`
	Season    int       `json:"season,omitzero"`
}

// A PodcastValue says how listeners can pay.
type PodcastValue struct {
	Type       string             `json:"type,omitempty"`
	Method     string             `json:"method,omitempty"`
	Suggested  string             `json:"suggested,omitempty"`
	Recipients []PodcastRecipient `json:"recipients,omitempty"`
	Extensions []Element          `json:"extensions,omitempty"`
}

// A PodcastRecipient receives Split shares of each payment.
type PodcastRecipient struct {
	Name        string  `json:"name,omitempty"`
	Type        string  `json:"type,omitempty"`
	Address     string  `json:"address,omitempty"`
	Split       float64 `json:"split,omitzero"`
	CustomKey   string  `json:"custom_key,omitempty"`
	CustomValue string  `json:"custom_value,omitempty"`
	Fee         bool    `json:"fee,omitzero"`
}

// A PodcastText is free text, such as a proof of ownership.
type PodcastText struct {
	Text    string `json:"text,omitempty"`
	Purpose string `json:"purpose,omitempty"`
}

// A PodcastFile is an episode's transcript or its list of chapters.
type PodcastFile struct {
	URL      string `json:"url,omitempty"`
	Type     string `json:"type,omitempty"`
	Language string `json:"language,omitempty"`
	Rel      string `json:"rel,omitempty"`
}

// A PodcastSoundbite is an excerpt. Start and Seconds are in seconds.
type PodcastSoundbite struct {
	Title   string  `json:"title,omitempty"`
	Start   float64 `json:"start"`
	Seconds float64 `json:"duration,omitzero"`
}

// A PodcastNumber numbers a season or an episode, and may name it.
type PodcastNumber struct {
	Number float64 `json:"number"`
	Name   string  `json:"name,omitempty"`
}

// A PodcastEnclosure is another version of an episode's media.
type PodcastEnclosure struct {
	Type       string          `json:"type,omitempty"`
	Length     int64           `json:"length,omitzero"`
	Bitrate    float64         `json:"bitrate,omitzero"`
	Height     int             `json:"height,omitzero"`
	Language   string          `json:"language,omitempty"`
	Title      string          `json:"title,omitempty"`
	Rel        string          `json:"rel,omitempty"`
	Codecs     string          `json:"codecs,omitempty"`
	Default    bool            `json:"default,omitzero"`
	Sources    []PodcastSource `json:"sources,omitempty"`
	Extensions []Element       `json:"extensions,omitempty"`
}

// A PodcastSource is one address of a [PodcastEnclosure].
type PodcastSource struct {
	URI         string `json:"uri,omitempty"`
	ContentType string `json:"content_type,omitempty"`
}
