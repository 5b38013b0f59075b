package layout

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A place is where a function goes.
type place struct {
	name string
	rank uint64
	// offset is its start within a cache line.
	offset int
}

// Compilers align functions to functionAlignment, so there are four places for one in a cache line.
const cacheLine, functionAlignment = 64, 16

// volatile matches the ends of names that differ from build to build: Rust's hash, and LLVM's for a local symbol.
var volatile = regexp.MustCompile(`(17h[0-9a-f]{16}E)?(\.llvm\.\d+)?$`)

// arrange orders functions for a seed. Seeds 2k and 2k+1 have one order, and start each function in opposite halves of a line.
func arrange(functions []string, seed uint32) []place {
	places := make([]place, len(functions))
	for i, name := range functions {
		stable := name
		if strings.HasPrefix(name, "_ZN") || strings.Contains(name, ".llvm.") {
			stable = volatile.ReplaceAllString(name, "")
		}
		sum := sha256.Sum256(fmt.Appendf(nil, "%d %s", seed/2, stable))
		offset := (int(sum[8])*functionAlignment + int(seed%2)*cacheLine/2) % cacheLine
		places[i] = place{name, binary.BigEndian.Uint64(sum[:]), offset}
	}
	slices.SortFunc(places, func(a, b place) int { return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.name, b.name)) })
	return places
}

// A style is one way of telling a linker where functions go.
type style struct {
	plan func([]place) []byte
	// obeyed looks at a file that has been linked so. It gets the functions in the order that they had before.
	obeyed func(file string, functions []string) bool
	flags  func(plan string) []string
}

var (
	gnuScript = style{script, hasPlacedSection, func(plan string) []string { return []string{"-fuse-ld=bfd", "-T", plan} }}
	ownScript = style{script, hasPlacedSection, func(plan string) []string { return []string{"-T", plan} }}
	lldOrder  = style{symbolOrder, hasNewOrder, func(plan string) []string {
		return []string{"-Xlinker", "--symbol-ordering-file=" + plan, "-Wl,--no-warn-symbol-ordering"}
	}}
)

// longScript is the number of functions from which a script takes seconds to link.
const longScript = 15_000

// stylesFor lists the styles to try, the best first. A script gives a function the same offset on both
// sides, whatever the sizes of the others, so that its luck cancels in every round. GNU's linker is the quickest with one.
func stylesFor(functions int) []style {
	if functions > longScript {
		return []style{lldOrder, gnuScript}
	}
	return []style{gnuScript, ownScript, lldOrder}
}

// symbolOrder cannot set offsets, which then follow from the sizes of what comes before.
// So that the two seeds of a pair still differ, the places that have one offset come together.
func symbolOrder(places []place) []byte {
	var text bytes.Buffer
	slices.SortStableFunc(places, func(a, b place) int { return a.offset - b.offset })
	for _, p := range places {
		fmt.Fprintln(&text, p.name)
	}
	return text.Bytes()
}

const placedSection = ".text.placed"

func script(places []place) []byte {
	var text bytes.Buffer
	text.WriteString("SECTIONS { " + placedSection + " : {\n")
	for _, p := range places {
		fmt.Fprintf(&text, ". = ALIGN(%d) + %d; *(\".text.%s\" \".text.hot.%[3]s\")\n", cacheLine, p.offset, p.name)
	}
	// Code that lacks sections of its own, such as a prebuilt library's, can only be shifted as a whole.
	fmt.Fprintf(&text, ". = ALIGN(%d) + %d; *(.text)\n", cacheLine, places[0].offset)
	text.WriteString("} } INSERT AFTER .text;\n")
	return text.Bytes()
}

// IsLinked reports an executable or a shared library.
func IsLinked(file string) bool {
	linked, err := elf.Open(file)
	if err != nil {
		return false
	}
	defer func() { _ = linked.Close() }()
	return linked.Type != elf.ET_REL
}

// readFunctions lists an executable's functions in the order of their addresses.
func readFunctions(executable string) ([]string, error) {
	file, err := elf.Open(executable)
	if err != nil {
		return nil, errors.New(filepath.Base(executable) + " is no ELF file")
	}
	defer func() { _ = file.Close() }()
	symbols, err := file.Symbols()
	if err != nil {
		return nil, errors.New(filepath.Base(executable) + " has no symbols")
	}
	slices.SortStableFunc(symbols, func(a, b elf.Symbol) int { return cmp.Compare(a.Value, b.Value) })
	var names []string
	seen := map[string]bool{}
	for _, s := range symbols {
		// A script would take some characters for a pattern.
		plain := !strings.ContainsAny(s.Name, "*?[\"\\ \n")
		if elf.ST_TYPE(s.Info) == elf.STT_FUNC && s.Section != elf.SHN_UNDEF && plain && !seen[s.Name] {
			seen[s.Name] = true
			names = append(names, s.Name)
		}
	}
	if len(names) == 0 {
		return nil, errors.New(filepath.Base(executable) + " has no functions")
	}
	return names, nil
}

func hasPlacedSection(file string, _ []string) bool {
	linked, err := elf.Open(file)
	if err != nil {
		return false
	}
	defer func() { _ = linked.Close() }()
	return linked.Section(placedSection) != nil
}

func hasNewOrder(file string, before []string) bool {
	after, err := readFunctions(file)
	return err == nil && isShuffled(before, after)
}

// isShuffled reports whether several functions now come before the one that they had followed.
func isShuffled(before, after []string) bool {
	ranks := map[string]int{}
	for i, name := range after {
		ranks[name] = i
	}
	swaps := 0
	for i := 1; i < len(before); i++ {
		if ranks[before[i]] < ranks[before[i-1]] {
			swaps++
		}
	}
	// Two names of one function may come in any order, so a single swap proves nothing.
	return swaps > 1
}
