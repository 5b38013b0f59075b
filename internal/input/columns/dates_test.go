package columns

import (
	"testing"
	"time"
)

func TestParseDate(t *testing.T) {
	const afternoon, midnight = "2025-02-03T14:05:00Z", "2025-02-03T00:00:00Z"
	for cell, want := range map[string]string{
		"2025-02-03T15:05:00+01:00":               afternoon,
		"2025-02-03 14:05:00 +0000 UTC":           afternoon,
		"2025-02-03 16:05:00+02":                  afternoon,
		"2025.02.03 9:05:00 -0500":                afternoon,
		"2025-02-03T14:05:00.000":                 afternoon,
		"Mon Feb 3 15:05:00 2025 +0100":           afternoon,
		"Mon Feb  3 14:05:00 UTC 2025":            afternoon,
		"Mon, 03 Feb 2025 14:05:00 GMT":           afternoon,
		"Mon Feb 03 2025 15:05:00 GMT+0100 (CET)": afternoon,
		"03/02/2025 2:05 PM":                      afternoon,
		"1738591500000":                           afternoon,
		"20250203140500":                          afternoon,
		"February 3, 2025":                        midnight,
		"3-Feb-25":                                midnight,
		"03.02.2025":                              midnight,
		"2025-02-03_14-05-00":                     afternoon,
		"2025-02-03T14-05-00Z":                    afternoon,
		"03/Feb/2025:15:05:00 +0100":              afternoon,
		"2025-02-03T15:05+01:00[Europe/Paris]":    afternoon,
		"nightly-2025-02-03":                      midnight,
		"2025_02_03":                              midnight,
		"2025年2月3日":                               midnight,
		"45691":                                   midnight,
	} {
		if got, ok := ParseDate(cell, true); !ok || got.UTC().Format(time.RFC3339) != want {
			t.Errorf("%q is %v, want %s", cell, got, want)
		}
	}
	for _, cell := range []string{"yesterday", "2025-13-45", "12", ""} {
		if got, ok := ParseDate(cell, true); ok {
			t.Errorf("%q is %v", cell, got)
		}
	}
}
