package limit

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/dustin/go-humanize"
)

// refused returns the limit that err is of, or kinds if it is of none.
func refused(err error) Kind {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Kind
	}
	return kinds
}

func TestTheDocsStateEachLimit(t *testing.T) {
	page, err := os.ReadFile("../../../docs/reference/limits.md")
	if err != nil {
		t.Fatal(err)
	}
	for kind, limit := range stated {
		amount := humanize.Comma(int64(limit.most))
		if limit.bytes {
			amount = humanize.Comma(int64(limit.most/mib)) + " MiB"
		}
		if !strings.Contains(string(page), "| "+amount+" |") {
			t.Errorf("docs/reference/limits.md lacks %q", NewTally().Refuse(Kind(kind)))
		}
	}
}

func TestJSONIsCheckedBeforeItIsDecoded(t *testing.T) {
	size := func(key []byte, _ int) int {
		if string(key) == "cheap" {
			return 1
		}
		return 100
	}
	for text, want := range map[string]Kind{
		`{"cheap":[0,0,0,0,0,0,0,0,0,0]}`: kinds,
		`{"rows":[0,0,0,0,0,0,0,0,0,0]}`:  Memory,
		`[[[1]]]`:                         kinds,
		`[[[[1]]]]`:                       Nesting,
		`{"a":"[[[[,\"[[","b":"\\"}`:      kinds,
		`["\\",[[[1]]]]`:                  Nesting,
		`{"a":1,"b":1,"c":1}`:             Keys,
		`["0123456789"]`:                  kinds,
		`["0123456789a"]`:                 String,
		`]],"`:                            kinds,
	} {
		tally := NewTally().With(Memory, 1000).With(Nesting, 3).With(Keys, 2).With(String, 10)
		if err := tally.CheckJSON([]byte(text), size); refused(err) != want {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestXMLTextsMayBeLongerThanTags(t *testing.T) {
	short, long := strings.Repeat("x", 50), strings.Repeat("x>", 60)
	for text, want := range map[string]Kind{
		`<a>` + short + `</a>`:                 kinds,
		`<a> <![CDATA[<b ` + short + `]]></a>`: kinds,
		`<a>` + long + `</a>`:                  String,
		`<a><![CDATA[` + long + `]]></a>`:      String,
		`<a b="` + short + `"/>`:               Tag,
		`<a> <a b="` + short + `"/></a>`:       Tag,
		`<a><b/><b/><b/></a>`:                  kinds,
		`<a><b><c/></b></a>`:                   Nesting,
	} {
		decoder := NewTally().With(String, 100).With(Tag, 20).With(Nesting, 2).NewXMLDecoder(strings.NewReader(text))
		var err error
		for err == nil {
			_, err = decoder.Token()
		}
		if refused(err) != want || want == kinds && !errors.Is(err, io.EOF) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestALongRowIsNotReadToItsEnd(t *testing.T) {
	for _, cell := range []string{",", "\"\n\","} {
		text := strings.Repeat("a,b\n", 5000) + strings.Repeat(cell, 100_000)
		reader := NewTally().With(Row, 100).NewCSVReader([]byte(text))
		rows := 0
		_, err := reader.Read()
		for ; err == nil; _, err = reader.Read() {
			rows++
		}
		if rows != 5000 || refused(err) != Row || reader.InputOffset() > 30_000 {
			t.Errorf("%q: %d rows, then %v at %d", cell, rows, err, reader.InputOffset())
		}
	}
}
