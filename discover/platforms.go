package discover

import (
	"net/url"
	"slices"
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/page"
)

// fromService returns the feeds of a page on a service that makes their
// addresses in a known way, and may not show its pages to programs.
func fromService(u *url.URL) []clue {
	steps := strings.FieldsFunc(u.EscapedPath(), func(r rune) bool { return r == '/' })
	if n := len(steps); n > 0 && slices.ContainsFunc([]string{".atom", ".rss", ".xml"}, func(ext string) bool { return strings.HasSuffix(steps[n-1], ext) }) {
		return nil
	}
	known := func(address, title string) clue { return clue{Result: Result{address, Feed, title}} }
	host := strings.ToLower(u.Host)
	for _, prefix := range []string{"www.", "m.", "old."} {
		host = strings.TrimPrefix(host, prefix)
	}
	switch host {
	case "youtube.com":
		const videos = "https://www.youtube.com/feeds/videos.xml?"
		switch playlist := u.Query().Get("list"); {
		case playlist != "":
			return []clue{known(videos+"playlist_id="+url.QueryEscape(playlist), "Playlist")}
		case len(steps) > 1 && steps[0] == "channel":
			return []clue{known(videos+"channel_id="+steps[1], "Videos")}
		case len(steps) > 1 && steps[0] == "user":
			return []clue{known(videos+"user="+steps[1], "Videos")}
		}
	case "github.com":
		if len(steps) == 1 {
			return []clue{known("https://github.com/"+steps[0]+".atom", "Activity")}
		}
		if len(steps) > 1 {
			repo := "https://github.com/" + steps[0] + "/" + strings.TrimSuffix(steps[1], ".git")
			clues := []clue{known(repo+"/releases.atom", "Releases"), known(repo+"/commits.atom", "Commits"), known(repo+"/tags.atom", "Tags")}
			if len(steps) > 2 && (steps[2] == "commits" || steps[2] == "tags") {
				clues = slices.Insert(clues, 0, known(repo+"/"+strings.Join(steps[2:], "/")+".atom", ""))
			}
			return clues
		}
	case "reddit.com":
		if len(steps) > 1 && slices.Contains([]string{"r", "u", "user"}, steps[0]) {
			return []clue{known("https://www.reddit.com/"+strings.Join(steps, "/")+"/.rss", steps[0]+"/"+steps[1])}
		}
	}
	return nil
}

// fromPlatform returns the feeds that a page's service or software implies.
func fromPlatform(address string, meta *page.Meta) []clue {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return nil
	}
	if clues := fromService(u); clues != nil {
		return clues
	}
	links := meta.Links()
	if slices.ContainsFunc(fromLinks(links, address), func(c clue) bool { return c.evidence == declared && isMainFeed(c) }) {
		return nil
	}
	at := func(ref string) []clue {
		return []clue{{Result: Result{URL: page.Resolve(u, ref), Kind: Feed}, evidence: likely}}
	}
	generator := strings.ToLower(meta.Generator)
	for _, l := range links {
		// The address of WordPress's API shows the folder that it is installed in.
		if root, _, ok := strings.Cut(l.URL, "wp-json"); ok && l.Is("https://api.w.org/") {
			return at(root + "feed/")
		}
	}
	switch account, _, _ := strings.Cut(strings.TrimPrefix(u.Path, "/"), "/"); {
	case strings.HasPrefix(generator, "wordpress"), strings.HasSuffix(u.Host, ".wordpress.com"):
		return at("/feed/")
	case generator == "blogger", strings.HasSuffix(u.Host, ".blogspot.com"):
		return at("/feeds/posts/default")
	case strings.HasPrefix(account, "@") && !strings.HasSuffix(u.Host, "youtube.com"): // Mastodon
		return at("/" + url.PathEscape(account) + ".rss")
	}
	return nil
}

func isMainFeed(c clue) bool { return c.Kind == Feed && !c.foreign && !isComments(c.Result) }
