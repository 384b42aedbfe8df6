package sitemapgen

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/sheaf-feeds/sheaf/internal/testenv"
)

func TestTheScriptsOwnExamples(t *testing.T) {
	read := func(name string) (*Config, error) {
		file, err := os.Open(testenv.Shared(t, "cases/sitemap_gen/"+name))
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		return Read(file, "state")
	}
	c, err := read("example_config_1.4.xml")
	if err != nil || len(c.Survey.Inputs) != 9 || len(c.Survey.Filters) != 2 || c.Sitemap.Stem+"|"+c.Sitemap.Ending != "sitemap|.xml.gz" {
		t.Errorf("version 1.4: %+v, %v", c, err)
	}
	// All the inputs of this one are commented out.
	if _, err := read("example_config.xml"); err == nil || !strings.Contains(err.Error(), "there is no input") {
		t.Errorf("version 1.5: %v", err)
	}
}

func TestFaults(t *testing.T) {
	const site = `<site base_url="http://example.org/" store_into="map.xml">` + "\n"
	for config, want := range map[string]string{
		"":                         "no configuration",
		`<urlset/>`:                "must be <site>",
		`<site base_url="x.org"/>`: "store_into is missing",
		site + `<folder/></site>`:  "line 2: <folder>: unknown element",
		site + `<url href="a"/>`:   "cut short",
		site + `<url href="a/>` + "\n" + `<filter pattern="*private*"/></site>`: "line 2",
		site + `<filter pattern="a" action="keep"/></site>`:                     "one of drop, pass",
		site + `<filter pattern="(" type="regexp"/></site>`:                     "missing closing )",
		site + `<url href="a"/></site><filter pattern="*"/>`:                    "line 2",
		strings.Replace(site, ".xml", ".txt", 1) + "</site>":                    "ends in .xml",
	} {
		if _, err := Read(strings.NewReader(config), "state"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\nerror = %v; want %q", config, err, want)
		}
	}
}

func TestWildcard(t *testing.T) {
	for _, tt := range []struct{ pattern, matched, unmatched string }{
		{"*.gif", "http://x/a/b.gif", "http://x/a.gifs"},
		{"*/é?", "http://x/é1", "http://x/é"},
		{"*/[a-c][!0-9]", "http://x/bz", "http://x/b1"},
		{"*[", "http://x/[", "http://x/"},
		{"*Easter*", "http://x/Easter/", "http://x/easter/"},
	} {
		if re := regexp.MustCompile(wildcard(tt.pattern)); !re.MatchString(tt.matched) || re.MatchString(tt.unmatched) {
			t.Errorf("%q gives %s", tt.pattern, re)
		}
	}
}
