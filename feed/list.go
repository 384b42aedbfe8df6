package feed

// A Listing is what a list of feeds says of one beyond its name and addresses.
type Listing struct {
	// Format is the URI by which OCS names the file's format, and Type its media
	// type. Neither can be trusted, and the file may be no feed.
	Format   string    `json:"format,omitempty"`
	Type     string    `json:"type,omitempty"`
	Schedule *Schedule `json:"schedule,omitempty"`
	// Attrs are the attributes of an OPML outline that have no field. Readers
	// keep their own settings there.
	Attrs []Attr `json:"attrs,omitempty"`
}
