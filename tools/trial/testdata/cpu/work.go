// Package cpu holds the trial's CPU-bound workloads, all from the standard library.
package cpu

import (
	"bytes"
	"compress/flate"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"go/parser"
	"go/token"
	"io"
	"math/rand"
	"net/url"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"time"
)

type order struct {
	ID    int
	Buyer string
	Tags  []string
	Price float64
}

func orders() []order {
	r := rand.New(rand.NewSource(1))
	list := make([]order, 8)
	for i := range list {
		list[i] = order{r.Intn(1e6), words(r, 2), strings.Fields(words(r, 3)), r.Float64() * 100}
	}
	return list
}

func words(r *rand.Rand, n int) string {
	all := strings.Fields("gross net weight scale pan beam gram ounce load empty vessel cargo 12 407 2031")
	picked := make([]string, n)
	for i := range picked {
		picked[i] = all[r.Intn(len(all))]
	}
	return strings.Join(picked, " ")
}

func text(n int) []byte { return []byte(words(rand.New(rand.NewSource(2)), n)) }

var sink int

func JSONEncode() func() {
	list := orders()
	return func() { out, _ := json.Marshal(list); sink += len(out) }
}

func JSONDecode() func() {
	data, _ := json.Marshal(orders())
	return func() { var v any; _ = json.Unmarshal(data, &v) }
}

func GoParse() func() {
	src := "package p\n" + strings.Repeat("func f(a, b int) int { for i := range a { b += g(i, \"x\") }; return b }\n", 4)
	return func() { _, _ = parser.ParseFile(token.NewFileSet(), "p.go", src, 0) }
}

func Inflate() func() {
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, 6)
	_, _ = w.Write(text(600))
	_ = w.Close()
	src := bytes.NewReader(nil)
	r := flate.NewReader(src)
	buf := make([]byte, 8192)
	return func() {
		src.Reset(packed.Bytes())
		_ = r.(flate.Resetter).Reset(src, nil)
		_, _ = io.ReadFull(r, buf)
	}
}

func Regexp() func() {
	re, data := regexp.MustCompile(`[a-z]+ \d{5,}`), text(60)
	return func() { re.Match(data) }
}

func Sort() func() {
	src, buf := rand.New(rand.NewSource(3)).Perm(500), make([]int, 500)
	return func() { copy(buf, src); sort.Ints(buf) }
}

func SHA256() func() {
	data := text(400)
	return func() { sink += int(sha256.Sum256(data)[0]) }
}

func Base64() func() {
	data := text(400)
	out := make([]byte, base64.StdEncoding.EncodedLen(len(data)))
	return func() { base64.StdEncoding.Encode(out, data) }
}

func ParseFloat() func() {
	numbers := strings.Fields("3.14159 1e-7 123456.789e3 0.1 -42 6.02214076e23")
	return func() {
		for _, s := range numbers {
			f, _ := strconv.ParseFloat(s, 64)
			sink += int(f)
		}
	}
}

func Sprintf() func() {
	o := orders()[0]
	return func() { sink += len(fmt.Sprintf("%6d %q %v %.2f", o.ID, o.Buyer, o.Tags, o.Price)) }
}

func URLParse() func() {
	return func() {
		u, _ := url.Parse("https://example.org/scales/pan%20balance?unit=gram&load=407&load=12#top")
		sink += len(u.Query())
	}
}

func TimeFormat() func() {
	t, buf := time.Unix(1700000000, 123456789).UTC(), make([]byte, 0, 64)
	return func() { sink += len(t.AppendFormat(buf, time.RFC1123Z)) }
}
