package pytest

import (
	"slices"
	"testing"
)

func TestPinsAreThePackagesWithOneVersionFromAnIndex(t *testing.T) {
	const lock = `package = [
	{name = "shop", version = "1", source = {editable = "."}},
	{name = "numpy", version = "1.26", source = {registry = "https://example.org/simple"}},
	{name = "numpy", version = "2.1", source = {registry = "https://example.org/simple"}},
	{name = "six", version = "1.16", source = {registry = "https://example.org/simple"}},
	{name = "attrs", version = "25.1"},
]`
	if got := pinsIn([]byte(lock)); !slices.Equal(got, []string{"attrs==25.1", "six==1.16"}) {
		t.Errorf("%q", got)
	}
}

func TestOptionalIn(t *testing.T) {
	got := optionalIn([]byte(`[project]
name = "shop"
optional-dependencies = { fast = ["orjson == 3.9"], all = ["shop[fast]"] }
[dependency-groups]
bench = ["numpy<2", { include-group = "test" }]`))
	if want := []string{"orjson == 3.9", "numpy<2"}; !slices.Equal(got, want) {
		t.Errorf("%q, want %q", got, want)
	}
}
