//go:build unix

package action_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/testutil"
)

func TestTheLabelIsReadAsItIsNow(t *testing.T) {
	testutil.Need(t, "curl")
	labels := map[string]string{
		"/repos/o/r/issues/7/labels": `[{"name":"bug"},{"name":"Slowdown Accepted"}]`,
		"/repos/o/r/issues/8/labels": `[{"name": "no slowdown accepted", "description": "\"name\": \"slowdown accepted\""}]`,
		"/repos/o/r/issues/9/labels": `[{"name": "a \"b\" .*"}]`,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer token" {
			w.WriteHeader(http.StatusForbidden)
		}
		_, _ = io.WriteString(w, labels[r.URL.Path])
	}))
	defer server.Close()
	j := newJob(t)
	j.env = append(j.env, "GITHUB_API_URL="+server.URL, "GITHUB_REPOSITORY=o/r", "GITHUB_RUN_ATTEMPT=1",
		"GITHUB_EVENT_NAME=pull_request")

	const label, queue = "slowdown accepted", "GITHUB_EVENT_NAME=merge_group;GITHUB_REF=refs/heads/gh-readonly-queue/"
	for _, c := range []struct{ name, set, want string }{
		{"added since the event", "PULL_NUMBER=7", label},
		{"removed since the event", "PULL_NUMBER=8;EVENT_HAS_LABEL=true", ""},
		{"with quotes", `PULL_NUMBER=9;INPUT_LABEL=a "b" .*`, `a "b" .*`},
		{"in the queue", queue + "main/pr-7-0123abc", label},
		{"behind one that has it", queue + "pr-7-a/pr-8-0123abc", ""},
		{"a push", "GITHUB_EVENT_NAME=push;GITHUB_REF=refs/heads/pr-7-0123abc", ""},
		{"refused, with a fresh event", "PULL_NUMBER=7;GITHUB_TOKEN=;EVENT_HAS_LABEL=true", label},
		{"refused, with an old event", "PULL_NUMBER=7;GITHUB_TOKEN=;EVENT_HAS_LABEL=true;GITHUB_RUN_ATTEMPT=2", ""},
	} {
		r := j.run("label.sh", strings.Split("GITHUB_TOKEN=token;INPUT_LABEL="+label+";"+c.set, ";")...)
		warned := strings.Contains(r.log, "::warning")
		if r.status != 0 || r.outputs["label"] != c.want || warned != strings.HasPrefix(c.name, "refused") {
			t.Errorf("%s: want %q, got %+v", c.name, c.want, r)
		}
	}
}
