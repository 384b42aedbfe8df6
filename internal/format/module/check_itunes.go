package module

import (
	"slices"
	"strings"
	"sync"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/check"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
)

func checkITunes(c *check.Checker, kind *schema.Element) {
	switch kind.Name {
	case iTunesCategory.Name:
		parent := attr(c, "text")
		known := checkCategory(c, parent)
		for child := range c.Children(kind, 0) {
			if known && child.Name == kind.Name {
				checkCategory(c, parent+" > "+attr(c, "text"))
				c.Parent(child, 0)
			} else if child.Name == kind.Name {
				c.Skip()
			}
		}
	case iTunesImage.Name:
		if href := attr(c, "href"); IsOtherPicture(href, ".jpg", ".jpeg", ".png") {
			c.Report(feed.PoorlySupported, "the href of <%s> is %.80q, which is not a JPEG or PNG file", c.Written(), href).
				Hint("Apple Podcasts takes only those, from 1400 to 3000 pixels square.")
		}
	case "keywords":
		if text, ok := c.Leaf(kind); ok && strings.Count(text, " ") > 1 && !strings.Contains(text, ",") {
			c.Report(feed.PoorlySupported, "<%s> has no commas, so it is read as one keyword", c.Written()).Hint("Put commas between keywords.")
		}
	}
}

// IsOtherPicture reports whether an address ends in an extension that is none of these.
func IsOtherPicture(address string, extensions ...string) bool {
	path, _, _ := strings.Cut(address, "?")
	dot := strings.LastIndexByte(path, '.')
	return dot > strings.LastIndexByte(path, '/') && strings.Count(path, "/") > 2 && !slices.Contains(extensions, strings.ToLower(path[dot:]))
}

// CheckPodcastHead asks, just after the children of a channel that uses Apple's
// elements, for the others that Apple Podcasts needs.
func CheckPodcastHead(c *check.Checker, language *schema.Element) {
	if !slices.ContainsFunc(iTunes.Children, func(child schema.Child) bool { return c.Count(child.Element) > 0 }) {
		return
	}
	for _, kind := range [...]*schema.Element{language, iTunesImage.Element, iTunesCategory.Element, iTunes.Child(ns.ITunes, []byte("explicit"))} {
		c.Recommend(kind, "Apple Podcasts lists no show without it.")
	}
}

// checkCategory checks a "Category" or a "Category > Subcategory", and reports
// whether Apple has ever had it.
func checkCategory(c *check.Checker, path string) bool {
	const hint = "Choose one of Apple Podcasts' current categories, spelled exactly as in its list."
	isCurrent, known := appleCategories()[path]
	switch {
	case !known && c.HasAttr(&schema.Attr{Name: "text"}):
		c.Report(feed.BadValue, "Apple Podcasts has no category %.80q", path).Hint(hint)
	case known && !isCurrent:
		c.Report(feed.Deprecated, "Apple Podcasts has retired the category %q", path).Hint(hint)
	}
	return known
}

// appleCategories says of each "Category" and "Category > Subcategory" whether it is current.
var appleCategories = sync.OnceValue(func() map[string]bool {
	paths := map[string]bool{}
	for _, list := range [...]string{retiredCategories, currentCategories} {
		for line := range strings.Lines(list) {
			category, subcategories, _ := strings.Cut(strings.TrimSpace(line), ": ")
			paths[category] = list == currentCategories
			for subcategory := range strings.SplitSeq(subcategories, ", ") {
				if subcategory != "" {
					paths[category+" > "+subcategory] = list == currentCategories
				}
			}
		}
	}
	return paths
})

// The list of 2019.
const currentCategories = `Arts: Books, Design, Fashion & Beauty, Food, Performing Arts, Visual Arts
Business: Careers, Entrepreneurship, Investing, Management, Marketing, Non-Profit
Comedy: Comedy Interviews, Improv, Stand-Up
Education: Courses, How To, Language Learning, Self-Improvement
Fiction: Comedy Fiction, Drama, Science Fiction
Government
Health & Fitness: Alternative Health, Fitness, Medicine, Mental Health, Nutrition, Sexuality
History
Kids & Family: Education for Kids, Parenting, Pets & Animals, Stories for Kids
Leisure: Animation & Manga, Automotive, Aviation, Crafts, Games, Hobbies, Home & Garden, Video Games
Music: Music Commentary, Music History, Music Interviews
News: Business News, Daily News, Entertainment News, News Commentary, Politics, Sports News, Tech News
Religion & Spirituality: Buddhism, Christianity, Hinduism, Islam, Judaism, Religion, Spirituality
Science: Astronomy, Chemistry, Earth Sciences, Life Sciences, Mathematics, Natural Sciences, Nature, Physics, Social Sciences
Society & Culture: Documentary, Personal Journals, Philosophy, Places & Travel, Relationships
Sports: Baseball, Basketball, Cricket, Fantasy Sports, Football, Golf, Hockey, Rugby, Running, Soccer, Swimming, Tennis, Volleyball, Wilderness, Wrestling
Technology
True Crime
TV & Film: After Shows, Film History, Film Interviews, Film Reviews, TV Reviews`

// What the lists of 2005 and 2006 had besides.
const retiredCategories = `Arts: Literature
Arts & Entertainment: Architecture, Books, Design, Entertainment, Games, Performing Arts, Photography, Poetry, Science Fiction
Audio Blogs
Business: Business News, Finance, Management & Marketing, Shopping
Education: Education Technology, Educational Technology, Higher Education, K-12, Language Courses, Training
Family
Food
Games & Hobbies: Automotive, Aviation, Hobbies, Other Games, Video Games
Government & Organizations: Local, National, Non-Profit, Regional
Health: Alternative Health, Diet & Nutrition, Fitness, Fitness & Nutrition, Relationships, Self-Help, Sexuality
International: Australian, Belgian, Brazilian, Canadian, Chinese, Dutch, French, German, Hebrew, Italian, Japanese, Norwegian, Polish, Portuguese, Spanish, Swedish
Movies & Television
News & Politics
Politics
Public Radio
Religion & Spirituality: New Age, Other, Philosophy
Science & Medicine: Medicine, Natural Sciences, Social Sciences
Society & Culture: History
Sports & Recreation: Amateur, College & High School, Outdoor, Professional
Talk Radio
Technology: Computers, Developers, Gadgets, Information Technology, News, Operating Systems, Podcasting, Smart Phones, Software How-To, Tech News, Text/Speech
Transportation: Automotive, Aviation, Bicycles, Commuting
Travel`
