package layout

import (
	"slices"
	"testing"
)

func placeOf(places []place, name string) place {
	return places[slices.IndexFunc(places, func(p place) bool { return p.name == name })]
}

func TestAPlaceDependsOnNoOtherFunction(t *testing.T) {
	const before, after = "_ZN4shop3sum17h0123456789abcdefE", "_ZN4shop3sum17hfedcba9876543210E.llvm.77"
	offsets := map[int]bool{}
	for seed := range uint32(32) {
		base := placeOf(arrange([]string{"main", before}, seed), before)
		head := placeOf(arrange([]string{"added", after, "main"}, seed), after)
		if base.rank != head.rank || base.offset != head.offset {
			t.Errorf("seed %d: %+v in base, and %+v in head", seed, base, head)
		}
		offsets[base.offset] = true
	}
	if len(offsets) != cacheLine/functionAlignment {
		t.Errorf("it only had the offsets %v", offsets)
	}
}

func TestConsecutiveSeedsAreMirrorImages(t *testing.T) {
	functions := []string{"a", "b", "c", "d", "e"}
	even, odd := arrange(functions, 6), arrange(functions, 7)
	for i := range functions {
		if even[i].name != odd[i].name || (even[i].offset+cacheLine/2)%cacheLine != odd[i].offset {
			t.Errorf("%+v and %+v", even[i], odd[i])
		}
	}
}
