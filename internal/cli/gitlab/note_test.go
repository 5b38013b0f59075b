package gitlab

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tare-bench/tare/internal/cli/forge"
	"github.com/tare-bench/tare/internal/cli/gitlab/gitlabtest"
)

const marker = "<!-- tare comment: tare -->\n"

// A rig is a local server, with the options of a client whose waits take no time.
type rig struct {
	*gitlabtest.Server
	opts  forge.Options
	waits []time.Duration
	log   string
}

func newRig(t *testing.T) *rig {
	r := &rig{Server: gitlabtest.New(t)}
	r.opts = forge.Options{URL: r.URL, Token: gitlabtest.Token, Repository: gitlabtest.Path, Patience: 5 * time.Minute}
	r.opts.Log = func(message string) { r.log += message + "\n" }
	r.opts.Sleep = func(wait time.Duration) { r.waits = append(r.waits, wait) }
	return r
}

// post puts text on merge request 7.
func (r *rig) post(ctx context.Context, key, text string) error {
	client, err := NewClient(r.opts)
	if err == nil {
		_, err = client.Post(ctx, 7, "", key, text)
	}
	return err
}

func (r *rig) add(n gitlabtest.Note) gitlabtest.Note {
	n.MergeRequest = 7
	return r.Add(n)
}

// answerFirst has fault answer the first so many requests of a method.
func (r *rig) answerFirst(times int, method string, fault http.HandlerFunc) {
	r.Intercept = func(w http.ResponseWriter, request *http.Request, next http.Handler) {
		if request.Method == method && times > 0 {
			times--
			next = fault
		}
		next.ServeHTTP(w, request)
	}
}

// plain answers as GitLab's rate limiter and proxies do, with no JSON.
func plain(status int, text string, header http.Header) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for name, values := range header {
			w.Header()[name] = values
		}
		http.Error(w, text, status)
	}
}

func refuse(status int, message any) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { gitlabtest.Refuse(w, status, message) }
}

func TestTheOldestOwnNoteIsKeptOnAnyPage(t *testing.T) {
	for _, omit := range [][]string{
		nil, {"X-Total", "X-Total-Pages", "Link"}, {"X-Total", "X-Total-Pages", "X-Next-Page"},
	} {
		r := newRig(t)
		r.Omit = omit
		// The first page comes empty.
		for range 100 {
			r.add(gitlabtest.Note{Author: "other", System: true, Hidden: true})
		}
		for range 40 {
			r.add(gitlabtest.Note{Author: "visitor", Body: marker + "pasted"})
			r.add(gitlabtest.Note{Author: gitlabtest.Bot, Body: marker, System: true})
			r.add(gitlabtest.Note{Author: gitlabtest.Bot, Body: "> " + marker})
			r.add(gitlabtest.Note{Author: gitlabtest.Bot, Body: "<!-- tare comment: tare-2 -->\n"})
		}
		r.add(gitlabtest.Note{Author: gitlabtest.Bot, Body: marker + "old"})
		want := r.Held()
		want[len(want)-1].Body = marker + "new"
		for range 60 {
			r.add(gitlabtest.Note{Author: gitlabtest.Bot, Body: marker + "duplicate"})
		}
		if err := r.post(t.Context(), "tare", "new"); err != nil || !slices.Equal(r.Held(), want) {
			t.Errorf("without %v: error %v, and the notes end in %+v", omit, err, r.Held()[len(want)-1:])
		}
	}
}

func TestAnUnchangedNoteIsNotWritten(t *testing.T) {
	r := newRig(t)
	text := Note(func(int) string { return "```\r\n/path\r\n```\n" })
	err := r.post(t.Context(), "tare", text)
	r.Methods = nil
	err = errors.Join(err, r.post(t.Context(), "tare", text))
	if err != nil || !slices.Equal(slices.Compact(r.Methods), []string{"GET"}) {
		t.Errorf("it took %v; error %v", r.Methods, err)
	}
}

func TestTheLongestNoteFitsAndHasNoQuickAction(t *testing.T) {
	for _, line := range []string{"x", "\n```\n/merge", "\n\r/close"} {
		r := newRig(t)
		text := Note(func(limit int) string { return strings.Repeat(line, limit/len(line)) })
		err := r.post(t.Context(), strings.Repeat("k", 64), text)
		if err != nil || len(text) < 800_000 || len(r.QuickActions) > 0 {
			t.Errorf("%q: %d bytes, %d quick actions, error %v", line, len(text), len(r.QuickActions), err)
		}
	}
}

func TestRefusals(t *testing.T) {
	limited := func(seconds string) http.HandlerFunc {
		return plain(429, "Retry later", http.Header{"Retry-After": {seconds}, "Ratelimit-Remaining": {"0"}})
	}
	const often = "This endpoint has been requested too many times. Try again later."
	for name, c := range map[string]struct {
		fault        http.HandlerFunc
		times        int
		waits, error string
	}{
		"rate limit":           {limited("30"), 2, "[30s 30s]", ""},
		"rate limit, too long": {limited("3600"), 1, "[]", "a wait of 1h0m0s, which --wait"},
		"too many notes":       {refuse(429, map[string]string{"error": often}), 1, "[1m0s]", ""},
		"outage":               {plain(502, "<html>", nil), 99, "[1s 2s 4s 8s]", "502 Bad Gateway"},
		"expired":              {refuse(401, "401 Unauthorized"), 1, "[]", ": 401 Unauthorized; GITLAB_TOKEN is wrong"},
		"locked":               {refuse(403, "403 Forbidden"), 1, "[]", "the role Reporter"},
		"hidden":               {refuse(404, "404 Project Not Found"), 1, "[]", "check the project"},
		"invalid":              {refuse(400, map[string][]string{"note": {"is too long"}}), 1, "[]", "is too long"},
		"a page to sign in":    {plain(200, "<html>", nil), 1, "[]", "not the API's"},
		"the token repeated":   {refuse(500, "Bearer "+gitlabtest.Token), 99, "[1s 2s 4s 8s]", "Bearer ***"},
	} {
		for _, method := range []string{"GET", "POST"} {
			r := newRig(t)
			r.answerFirst(c.times, method, c.fault)
			err := r.post(t.Context(), "tare", "new")
			right := err == nil && c.error == "" && len(r.Held()) == 1 ||
				err != nil && c.error != "" && strings.Contains(err.Error(), c.error)
			if !right || fmt.Sprint(r.waits) != c.waits || strings.Contains(fmt.Sprint(err, r.log), gitlabtest.Token) {
				t.Errorf("%s on %s: waits %v, error %v", name, method, r.waits, err)
			}
		}
	}
}

func TestACreationWhoseAnswerIsLostLeavesOneNote(t *testing.T) {
	r := newRig(t)
	r.Intercept = func(w http.ResponseWriter, request *http.Request, next http.Handler) {
		if request.Method == http.MethodPost {
			next.ServeHTTP(httptest.NewRecorder(), request)
			panic(http.ErrAbortHandler)
		}
		next.ServeHTTP(w, request)
	}
	if err := r.post(t.Context(), "tare", "new"); err != nil || len(r.Held()) != 1 {
		t.Errorf("the notes are %+v; error %v", r.Held(), err)
	}
}

func TestAMovedProjectIsToBeNamedAnew(t *testing.T) {
	r := newRig(t)
	r.opts.Repository = gitlabtest.OldPath
	if err := r.post(t.Context(), "tare", "new"); !strings.Contains(fmt.Sprint(err), "give its new path or its ID") {
		t.Error(err)
	}
}

func TestTheTokenGoesToNoOtherServer(t *testing.T) {
	r, elsewhere := newRig(t), gitlabtest.New(t)
	there := elsewhere.URL + "/projects/42/merge_requests/7/notes?page=2"
	r.answerFirst(1, "GET", plain(302, "", http.Header{"Location": {there}}))
	if err := r.post(t.Context(), "tare", "new"); !strings.Contains(fmt.Sprint(err), "--api-url") {
		t.Errorf("a redirect gave %v", err)
	}
	// Every page also names the same next one, which must not go on for ever.
	r.Intercept = func(w http.ResponseWriter, request *http.Request, next http.Handler) {
		page := httptest.NewRecorder()
		next.ServeHTTP(page, request)
		w.Header().Set("Link", "<"+there+`>; rel="next"`)
		_, _ = page.Body.WriteTo(w)
	}
	if err := r.post(t.Context(), "tare", "new"); err != nil || len(elsewhere.Methods) > 0 {
		t.Errorf("another server got %v; error %v", elsewhere.Methods, err)
	}
}

func TestAnInterruptEndsTheWait(t *testing.T) {
	r := newRig(t)
	ctx, cancel := context.WithCancel(t.Context())
	r.opts.Sleep, r.opts.Patience, r.opts.Log = nil, 2*time.Hour, func(string) { cancel() }
	r.answerFirst(1, "GET", plain(429, "Retry later", http.Header{"Retry-After": {"3600"}}))
	if err := r.post(ctx, "tare", "new"); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
