package miniflux

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
)

type openAPI struct {
	Paths      map[string]map[string]yaml.Node
	Components struct {
		Responses map[string]yaml.Node
		Schemas   map[string]struct{ Properties map[string]yaml.Node }
	}
}

func readDescription(t *testing.T) (doc openAPI) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(description), &doc); err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestDescriptionHasTheRoutes(t *testing.T) {
	var described []string
	for path, operations := range readDescription(t).Paths {
		for method := range operations {
			if method != "parameters" {
				described = append(described, strings.ToUpper(method)+" "+path)
			}
		}
	}
	slices.Sort(described)
	if diff := cmp.Diff(Routes(), described); diff != "" {
		t.Errorf("routes (-served +described):\n%s", diff)
	}
}

func TestDescriptionHasTheFields(t *testing.T) {
	served := map[string][]string{}
	for name, value := range map[string]any{
		"Failure": failure{}, "User": user{}, "UserCreation": userCreation{}, "UserChange": userChange{}, "APIKey": apiKey{},
		"APIKeyCreation": apiKeyCreation{}, "Category": category{}, "CategoryChange": categoryChange{}, "Feed": feed{}, "FeedChange": feedChange{},
		"Icon": icon{}, "Discovery": discovery{}, "Offer": offer{}, "ImportReport": importReport{}, "Entry": entry{}, "EntryPage": entryPage{},
		"EntryIDPage": entryIDPage{}, "EntryChange": entryChange{}, "EntryImport": entryImport{}, "Marking": marking{}, "Article": article{},
		"Enclosure": enclosure{}, "Playback": playback{}, "Build": build{}, "Applicant": applicant{},
	} {
		for _, field := range reflect.VisibleFields(reflect.TypeOf(value)) {
			if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" {
				served[name] = append(served[name], key)
			}
		}
		slices.Sort(served[name])
	}
	described := map[string][]string{}
	for name, schema := range readDescription(t).Components.Schemas {
		described[name] = slices.Sorted(maps.Keys(schema.Properties))
	}
	if diff := cmp.Diff(served, described); diff != "" {
		t.Errorf("fields (-served +described):\n%s", diff)
	}
}

func TestDescriptionRefersToWhatItDefines(t *testing.T) {
	components := readDescription(t).Components
	for _, ref := range regexp.MustCompile(`#/components/(\w+)/(\w+)`).FindAllStringSubmatch(description, -1) {
		_, schema := components.Schemas[ref[2]]
		_, response := components.Responses[ref[2]]
		if !map[string]bool{"schemas": schema, "responses": response}[ref[1]] {
			t.Errorf("%s is not defined", ref[0])
		}
	}
}
