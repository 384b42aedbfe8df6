package feed

import "time"

// A Page is what a sitemap's extensions say of a URL. They also fill the
// entry's title, date, language, categories and image. The page's translations
// are those of the entry's Links that have a Language.
type Page struct {
	Images []PageImage `json:"images,omitempty"`
	News   *News       `json:"news,omitempty"`
	Videos []Video     `json:"videos,omitempty"`
}

// A PageImage is a picture on a page. Place is where it was taken.
type PageImage struct {
	URL     string `json:"url,omitempty"`
	Caption string `json:"caption,omitempty"`
	Place   string `json:"place,omitempty"`
	Title   string `json:"title,omitempty"`
	License string `json:"license,omitempty"`
}

// News says that a page is a news article.
type News struct {
	Publication Publication `json:"publication,omitzero"`
	Access      string      `json:"access,omitempty"`
	Published   time.Time   `json:"published,omitzero"`
	Title       string      `json:"title,omitempty"`
	// Genres, Keywords and StockTickers are lists with commas between.
	Genres       string `json:"genres,omitempty"`
	Keywords     string `json:"keywords,omitempty"`
	StockTickers string `json:"stock_tickers,omitempty"`
}

// A Publication is the paper in which an article appeared.
type Publication struct {
	Name     string `json:"name,omitempty"`
	Language string `json:"language,omitempty"`
}

// A Video is a film on a page. URL is its file, and Player a page that plays it.
type Video struct {
	Thumbnail   string    `json:"thumbnail,omitempty"`
	Title       string    `json:"title,omitempty"`
	Description string    `json:"description,omitempty"`
	URL         string    `json:"url,omitempty"`
	Player      string    `json:"player,omitempty"`
	Seconds     int       `json:"duration,omitzero"`
	Published   time.Time `json:"published,omitzero"`
	Expires     time.Time `json:"expires,omitzero"`
	Rating      float64   `json:"rating,omitzero"`
	Views       int64     `json:"views,omitzero"`
	Tags        []string  `json:"tags,omitempty"`
	// Extensions are the children that have no field, such as restriction.
	Extensions []Element `json:"extensions,omitempty"`
}
