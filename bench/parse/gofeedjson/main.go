// Gofeedjson is "sheaf parse" as one would write it on gofeed: it prints the
// same JSON fields for each file, as far as gofeed's model has them.
package main

import (
	"bufio"
	"encoding/json"
	"log"
	"os"
	"strconv"
	"time"

	"github.com/mmcdole/gofeed"

	"github.com/sheaf-feeds/sheaf/feed"
)

type output struct {
	File string `json:"file"`
	feed.Feed
	Error string `json:"error,omitempty"`
}

func main() {
	w := bufio.NewWriter(os.Stdout)
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	parser := gofeed.NewParser()
	for _, name := range os.Args[1:] {
		file, err := os.Open(name)
		if err != nil {
			log.Fatal(err)
		}
		out := output{File: name}
		if f, err := parser.Parse(file); err != nil {
			out.Error = err.Error()
		} else {
			out.Feed = convert(f)
		}
		_ = file.Close()
		if err := enc.Encode(&out); err != nil {
			log.Fatal(err)
		}
	}
	if err := w.Flush(); err != nil {
		log.Fatal(err)
	}
}

func convert(f *gofeed.Feed) feed.Feed {
	out := feed.Feed{Head: feed.Head{
		Format: feed.Format(f.FeedType + "-" + f.FeedVersion), Title: f.Title, Description: f.Description,
		Link: f.Link, Self: f.FeedLink, Language: f.Language, Copyright: f.Copyright, Generator: f.Generator,
		Published: utc(f.PublishedParsed), Updated: utc(f.UpdatedParsed),
		Authors: people(f.Authors), Categories: categories(f.Categories), Links: links(f.Links),
	}}
	if f.Image != nil {
		out.Image = &feed.Image{URL: f.Image.URL, Title: f.Image.Title}
	}
	for _, item := range f.Items {
		e := &feed.Entry{
			ID: item.GUID, Title: item.Title, Summary: item.Description, Content: item.Content, Link: item.Link,
			Published: utc(item.PublishedParsed), Updated: utc(item.UpdatedParsed),
			Authors: people(item.Authors), Categories: categories(item.Categories), Links: links(item.Links),
		}
		if item.Image != nil {
			e.Image = item.Image.URL
		}
		for _, enclosure := range item.Enclosures {
			length, _ := strconv.ParseInt(enclosure.Length, 10, 64) // 0 means unknown
			e.Enclosures = append(e.Enclosures, feed.Enclosure{URL: enclosure.URL, Type: enclosure.Type, Length: length})
		}
		out.Entries = append(out.Entries, e)
	}
	return out
}

func utc(t *time.Time) time.Time {
	if t == nil {
		return time.Time{}
	}
	return t.UTC().Truncate(time.Second)
}

func people(from []*gofeed.Person) (to []feed.Person) {
	for _, p := range from {
		to = append(to, feed.Person{Name: p.Name, Email: p.Email})
	}
	return to
}

func categories(terms []string) (to []feed.Category) {
	for _, term := range terms {
		to = append(to, feed.Category{Term: term})
	}
	return to
}

func links(hrefs []string) (to []feed.Link) {
	for _, href := range hrefs {
		to = append(to, feed.Link{Href: href, Rel: feed.RelAlternate})
	}
	return to
}
