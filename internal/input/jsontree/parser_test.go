package jsontree

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/input/textin"
)

func parse(text string) (Value, error) {
	return NewParser(textin.NewScanner(iotest.OneByteReader(strings.NewReader(text))), limit.NewTally()).Value()
}

func TestWhatHarnessesWriteBeyondJSON(t *testing.T) {
	v, err := parse("{\"z\": [NaN, -nan, -Infinity, inf],\n\"a\": {\"path\": \"C:\\work\"}}")
	if got, want := v.Text(), `{"z":["NaN","NaN","-Inf","+Inf"],"a":{"path":"C:\\work"}}`; err != nil || got != want || v.Get("a").Line() != 2 {
		t.Errorf("%s, %v", got, err)
	}
}

func TestABrokenValueKeepsItsStart(t *testing.T) {
	const text = `{"results": [{"name": "a", "times": [[1.5, 2], [3, 4]], "ok": true}]}`
	for end := strings.Index(text, `"times"`); end < len(text); end++ {
		if v, err := parse(text[:end]); err == nil || !strings.Contains(err.Error(), "breaks off") || v.Get("results").At(0).Get("name").Text() != "a" {
			t.Errorf("%s: %s, %v", text[:end], v.Text(), err)
		}
	}
}

func TestNestingIsLimited(t *testing.T) {
	nested := func(depth int) error {
		_, err := parse(strings.Repeat("[", depth) + strings.Repeat("]", depth))
		return err
	}
	if nested(200) != nil || !errors.Is(nested(201), limit.ErrExceeded) {
		t.Error("the limit is not at MaxDepth")
	}
}

func FuzzParser(f *testing.F) {
	for _, seed := range []string{`{"a": [1, 2.5e3, -0.1], "b": null}`, `[[1,2],[3,4],[5],"x"]`, `[[1,2],[3, 4 ],[5,"6"]]`, `[1,[2,3]]`, `"\u00b7\"\\"`, `[{},[],true]`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, err := parse(text)
		var want, got any
		if !utf8.ValidString(text) || len(text) > 400 || json.Unmarshal([]byte(text), &want) != nil {
			return
		}
		if err := errors.Join(err, json.Unmarshal(v.AppendJSON(nil), &got)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%v, want %v (%v)", got, want, err)
		}
	})
}
