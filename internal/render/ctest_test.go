package render

import (
	"encoding/xml"
	"regexp"
	"strings"
	"testing"

	"github.com/tare-bench/tare/compare"
)

// ctestValues finds tags as CTest does: by pattern, and then as XML.
func ctestValues(t *testing.T, a *compare.Analysis, images map[string]string) (values map[string]string, rest string) {
	var out strings.Builder
	if err := CTest(&out, a, images); err != nil {
		t.Fatal(err)
	}
	values = map[string]string{}
	tags := regexp.MustCompile(`<(Dart|CTest)Measurement[^<]*</(Dart|CTest)Measurement[a-zA-Z]*>`)
	return values, tags.ReplaceAllStringFunc(out.String(), func(text string) string {
		var tag struct {
			Name  string `xml:"name,attr"`
			Value string `xml:",chardata"`
		}
		if err := xml.Unmarshal([]byte(text), &tag); err != nil || values[tag.Name] != "" || len(tag.Name) > 255 {
			t.Errorf("broken (%v), repeated or too long: %s", err, text)
		}
		values[tag.Name] = tag.Value
		return ""
	})
}

func TestCTestMeasurements(t *testing.T) {
	a := sample(t)
	values, rest := ctestValues(t, a, map[string]string{a.Cases[1].ID: "/R&D/<1>.png"})
	for name, want := range map[string]string{
		"codec.Decode/size=1k cpu=2: verdict":              "worse",
		"codec.Decode/size=1k cpu=2: time (ns/op)":         "855",
		"codec.Decode/size=1k cpu=2: time in base (ns/op)": "812.5",
		"codec.Decode/size=1k cpu=2: plot":                 "/R&D/<1>.png",
		"codec.Accepted cpu=2: verdict":                    "worse (accepted)",
		"codec.Fill cpu=2: memory in base (B/op)":          "0",
		// What is missing is not zero.
		"codec.Fill cpu=2: memory change (%)":   "",
		"codec.Fill cpu=2: plot":                "",
		"store.Broken cpu=2: time (ns/op)":      "",
		"store.New cpu=2: time in base (ns/op)": "",
	} {
		if got := values["example.org/m/"+name]; got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	if !strings.Contains(rest, "\nCTEST_FULL_OUTPUT\n<CTestDetails>"+newDigest(a).headline.plain()+"</CTestDetails>\n") || !strings.HasPrefix(rest, string(Text(a, Screen{Full: true}))) {
		t.Error(rest)
	}
}

func TestCTestNamesStayText(t *testing.T) {
	a := awkwardNames(t)
	values, rest := ctestValues(t, a, nil)
	if len(values) != 4*len(a.Cases)+1 || values["bound (%)"] == "" || values[`</text><script>&"]]>: verdict`] == "" {
		t.Errorf("%d measurements of %d cases", len(values), len(a.Cases))
	}
	if strings.Count(rest, "<CTest") != 1 || strings.Contains(rest, "<Dart") {
		t.Errorf("a name passes for a tag:\n%s", rest)
	}
}
