package table

import (
	"fmt"
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	for text, want := range map[string]string{
		"at,b (ms),a MB/s\nx,1.5,2\ny,NA,\nz,NaN,3\n": "b (ms) lower [0] [1.5]; a MB/s higher [0 2] [2 3]; ",
		"\ufeffat;t\r\nx;1,5\r\ny;-\r\nz;1.234,5\r\n": "t lower [0 2] [1.5 1234.5]; ",
		"# made, by hand\nat\tt\nx\t1 ms\ny\t2 s\n":   "t lower [0 1] [1 2000]; ",
		"#,t,t\n1,2,3\n":                                    `t#2 lower [0] [3]; standard input:1: the title "t" is repeated`,
		"at,who,t\nx,ann,1\ny,bo,2\n":                       `t lower [0 1] [1 2]; standard input:2: the column "who" holds text`,
		"at,sha,t\nx,12ab34c,1\ny,1234567,2\nz,9f00aa1,3\n": `t lower [0 1 2] [1 2 3]; `,
		"at,t\nx,1\ny,oops\nz,3\n":                          `standard input:3: "oops" in the column "t" is not a number`,
		"at,t\nx,1\ny,Inf\nz,3\n":                           `standard input:3: "Inf"`,
		"at,t\nx,1,5\n":                                     "standard input:2: the row has 3 cells",
		"at,t\nx,1\nTotal,1\n":                              `[0] [1]; standard input:3: the row "Total"`,
		"0,1.5\n1,2\n":                                      "was taken as the header",
		"at,t\nx,1\ncaf\xe9,2\n":                            "standard input:3: \"caf\ufffd\" is not valid text; save the file as UTF-8",
		"at,t\n":                                            "no rows",
		"":                                                  "no table",
	} {
		h, notes, err := read("standard input", strings.NewReader(text), "")
		got := fmt.Sprint(err)
		if err == nil {
			got = ""
			for _, s := range h.Series {
				got += fmt.Sprintf("%s %s %v %v; ", s.Name, s.Direction, s.At, s.Values)
			}
		}
		if got += strings.Join(notes.Texts(), "\n"); !strings.Contains(got, want) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
