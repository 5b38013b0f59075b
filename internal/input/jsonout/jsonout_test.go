package jsonout

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestListsOfNumbersStayOnOneLine(t *testing.T) {
	const want = `{
 "cases": [
  [
   [1,-2.5],
   [],
   "1\n<2>",
   {
    "n": 3
   }
  ]
 ]
}
`
	var got strings.Builder
	err := Write(&got, map[string][]int{"cases": {}}, 1, func(int) any {
		return []any{[]float64{1, -2.5}, []int{}, "1\n<2>", map[string]int{"n": 3}}
	})
	if err != nil || got.String() != want {
		t.Errorf("%v\n%s", err, &got)
	}
}

func TestPiecesKeepTheirOrder(t *testing.T) {
	for _, n := range []int{0, 1, 1001} {
		var got, want strings.Builder
		for i := range n {
			fmt.Fprintln(&want, i)
		}
		err := InOrder(&got, n, func(out []byte, i int) ([]byte, error) { return fmt.Appendln(out, i), nil })
		if err != nil || got.String() != want.String() {
			t.Errorf("%d pieces: %v", n, err)
		}
	}
	err := InOrder(io.Discard, 5, func([]byte, int) ([]byte, error) { return nil, io.ErrNoProgress })
	if !errors.Is(err, io.ErrNoProgress) {
		t.Errorf("got %v", err)
	}
}
