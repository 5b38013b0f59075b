package settings

import (
	"fmt"
	"strings"
	"testing"
)

func TestReadVariables(t *testing.T) {
	flags := []string{"store", "side", "commit", "cache-dir", "pin", "pkg", "seed", "threshold"}
	got, err := ReadVariables([]string{
		"TARE_CACHE_DIR=a=b", "TARE_STORE=", "TARE_STOR=", "TARE=x", "STORE=x", "TARE_BIN=x", "TARE_VERSION=x",
		"TARE_SIDE=base", "TARE_COMMIT=3f2a1c9", "TARE_FAMILY_123=4", "TARE_TEST_POSTGRES=x", "TARE_EXECUTABLE=x",
	}, flags)
	if want := "{[{cache-dir [a=b] false TARE_CACHE_DIR}] [TARE_BIN TARE_VERSION]}"; err != nil || fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s: %v", got, want, err)
	}
	for slip, meant := range map[string]string{
		"STOR": "STORE", "PKGS": "PKG", "SED": "SEED", "PGK": "PKG", "TRESHOLD": "THRESHOLD", "CACHE": "CACHE_DIR", "store": "STORE", "pkg": "PKG",
	} {
		if _, err := ReadVariables([]string{"TARE_" + slip + "=x"}, flags); err == nil || !strings.HasSuffix(err.Error(), "TARE_"+meant+"?") {
			t.Errorf("%s: %v", slip, err)
		}
	}
}
