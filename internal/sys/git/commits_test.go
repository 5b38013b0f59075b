package git

import "testing"

func TestWebAddress(t *testing.T) {
	for remote, want := range map[string]string{
		"git@example.org:a/b.git": "https://example.org/a/b", "ssh://git@example.org:2222/a/b": "https://example.org/a/b",
		"https://token@example.org:8443/a/b.git/?key=1": "https://example.org:8443/a/b", "https://u:1/secret@example.org/a": "",
		"/srv/a.git": "", "../a.b:c": "", `C:\a`: "", "file:///srv/a": "", "javascript://example.org/a": "", "": "",
	} {
		if got := WebAddress(remote); got != want {
			t.Errorf("%q gives %q, not %q", remote, got, want)
		}
	}
}
