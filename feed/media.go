package feed

// Media holds Media RSS elements.
type Media struct {
	Contents []MediaContent `json:"contents,omitempty"`
	// Each group holds versions of one work.
	Groups []Media `json:"groups,omitempty"`
	MediaDetails
}

// A MediaContent is one file or stream.
type MediaContent struct {
	URL  string `json:"url,omitempty"`
	Type string `json:"type,omitempty"`
	// Medium is image, audio, video, document or executable.
	Medium string `json:"medium,omitempty"`
	// Expression is sample, full or nonstop.
	Expression   string  `json:"expression,omitempty"`
	Language     string  `json:"language,omitempty"`
	Default      bool    `json:"default,omitzero"`
	FileSize     int64   `json:"file_size,omitzero"`
	Seconds      float64 `json:"duration,omitzero"`
	Width        int     `json:"width,omitzero"`
	Height       int     `json:"height,omitzero"`
	Bitrate      float64 `json:"bitrate,omitzero"`
	Framerate    float64 `json:"framerate,omitzero"`
	SamplingRate float64 `json:"sampling_rate,omitzero"`
	Channels     int     `json:"channels,omitzero"`
	MediaDetails
}

// MediaDetails describe a feed, an entry, a group or one file.
type MediaDetails struct {
	Title        *MediaText         `json:"title,omitempty"`
	Description  *MediaText         `json:"description,omitempty"`
	Keywords     string             `json:"keywords,omitempty"`
	Thumbnails   []MediaThumbnail   `json:"thumbnails,omitempty"`
	Player       *MediaPlayer       `json:"player,omitempty"`
	Categories   []Category         `json:"categories,omitempty"`
	Credits      []MediaCredit      `json:"credits,omitempty"`
	Ratings      []MediaRating      `json:"ratings,omitempty"`
	Copyright    *MediaCopyright    `json:"copyright,omitempty"`
	Restrictions []MediaRestriction `json:"restrictions,omitempty"`
	// Extensions are the children of a group or a file that have no field.
	Extensions []Element `json:"extensions,omitempty"`
}

// A MediaText is plain text, or HTML when Type is "html".
type MediaText struct {
	Text string `json:"text,omitempty"`
	Type string `json:"type,omitempty"`
}

// A MediaThumbnail is a still image. Time is its place in the media.
type MediaThumbnail struct {
	URL    string `json:"url,omitempty"`
	Width  int    `json:"width,omitzero"`
	Height int    `json:"height,omitzero"`
	Time   string `json:"time,omitempty"`
}

// A MediaPlayer is a page that plays the media.
type MediaPlayer struct {
	URL    string `json:"url,omitempty"`
	Width  int    `json:"width,omitzero"`
	Height int    `json:"height,omitzero"`
}

// A MediaCredit names someone who made the media.
type MediaCredit struct {
	Name   string `json:"name,omitempty"`
	Role   string `json:"role,omitempty"`
	Scheme string `json:"scheme,omitempty"`
}

// A MediaRating names the audience that the media suits.
type MediaRating struct {
	Value  string `json:"value,omitempty"`
	Scheme string `json:"scheme,omitempty"`
}

// A MediaCopyright is a notice, with the address of its terms.
type MediaCopyright struct {
	Text string `json:"text,omitempty"`
	URL  string `json:"url,omitempty"`
}

// A MediaRestriction allows or denies the countries or sites in Value.
type MediaRestriction struct {
	Value        string `json:"value,omitempty"`
	Relationship string `json:"relationship,omitempty"`
	Type         string `json:"type,omitempty"`
}
