package github

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tare-bench/tare/internal/cli/forge"
	"github.com/tare-bench/tare/internal/cli/github/githubtest"
)

const marker = "<!-- tare comment: tare -->\n"

// A rig is a client of a local server, whose waits take no time.
type rig struct {
	*githubtest.Server
	t     *testing.T
	opts  forge.Options
	waits []time.Duration
	log   string
}

func newRig(t *testing.T) *rig {
	r := &rig{Server: githubtest.New(t), t: t}
	r.opts = forge.Options{
		URL: r.URL + "/", Token: githubtest.Token + "\n", Repository: githubtest.Repository,
		Patience: 10 * time.Minute, Log: func(message string) { r.log += message + "\n" },
		Sleep: func(d time.Duration) { r.waits = append(r.waits, d) },
	}
	return r
}

func (r *rig) client() *Client {
	r.t.Helper()
	client, err := NewClient(r.opts)
	if err != nil {
		r.t.Fatal(err)
	}
	return client
}

func (r *rig) try() error {
	_, err := r.client().Post(r.t.Context(), 7, "tare", "new")
	return err
}

func (r *rig) post(key, text string) {
	r.t.Helper()
	if address, err := r.client().Post(r.t.Context(), 7, key, text); err != nil || address == "" {
		r.t.Fatalf("address %q, error %v", address, err)
	}
}

func (r *rig) want(bodies ...string) {
	r.t.Helper()
	var got []string
	for _, c := range r.Held() {
		got = append(got, c.Body)
	}
	if !slices.Equal(got, bodies) {
		r.t.Errorf("the comments are %q, want %q", got, bodies)
	}
}

// fail hands the first requests of a method to fault.
func (r *rig) fail(method string, times int, fault func(http.ResponseWriter, *http.Request, http.Handler)) {
	r.Intercept = func(w http.ResponseWriter, request *http.Request, next http.Handler) {
		if request.Method == method && times > 0 {
			times--
			fault(w, request, next)
		} else {
			next.ServeHTTP(w, request)
		}
	}
}

func refuse(status int, message string, headers ...string) func(http.ResponseWriter, *http.Request, http.Handler) {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		githubtest.Refuse(w, status, message)
	}
}

func TestEachKeyHasOneComment(t *testing.T) {
	r := newRig(t)
	r.post("tare-2", "a")
	r.post("tare", "b")
	r.post("tare", "c")
	r.Methods = nil
	r.post("tare", "c\n")
	r.want("<!-- tare comment: tare-2 -->\na", marker+"c")
	if !slices.Equal(r.Methods, []string{"GET", "GET"}) {
		t.Errorf("an unchanged comment took %v", r.Methods)
	}
}

func TestTheLongestCommentFits(t *testing.T) {
	r := newRig(t)
	r.post(strings.Repeat("k", 64), strings.Repeat("x", CommentLimit))
	if len(r.Held()) != 1 {
		t.Error("it was not posted")
	}
}

func TestOthersCommentsAreLeftAlone(t *testing.T) {
	for _, login := range []string{githubtest.Bot, "maintainer"} {
		r := newRig(t)
		r.Login, r.User = login, login != githubtest.Bot
		var want []string
		for range 80 {
			want = append(want, r.Add(7, "visitor", marker+"pasted").Body, r.Add(7, "other[bot]", marker).Body, r.Add(7, login, "> "+marker).Body)
		}
		r.post("tare", "old")
		r.post("tare", "new")
		r.want(append(want, marker+"new")...)
	}
}

func TestAnAppIsToldToNameItself(t *testing.T) {
	r := newRig(t)
	r.Login = "perf[bot]"
	if r.post("tare", "old"); !strings.Contains(r.log, "--author 'perf[bot]'") {
		t.Errorf("the log is %q", r.log)
	}
	r.opts.Author = "perf[bot]"
	r.post("tare", "new")
	r.want(marker + "new")
}

func TestAFailedCreationLeavesOneComment(t *testing.T) {
	for name, fault := range map[string]func(http.ResponseWriter, *http.Request, http.Handler){
		"not applied": refuse(502, "Bad Gateway"),
		"applied": func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			next.ServeHTTP(httptest.NewRecorder(), r)
			githubtest.Refuse(w, 504, "We couldn't respond to your request in time")
		},
		"applied, and the connection lost": func(_ http.ResponseWriter, r *http.Request, next http.Handler) {
			next.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.fail("POST", 1, fault)
			r.post("tare", "new")
			r.want(marker + "new")
		})
	}
	t.Run("applied late", func(t *testing.T) {
		r, seen := newRig(t), false
		r.fail("POST", 2, func(w http.ResponseWriter, request *http.Request, next http.Handler) {
			if !seen {
				seen = true
				githubtest.Refuse(w, 504, "")
				return
			}
			r.Add(7, githubtest.Bot, marker+"new")
			next.ServeHTTP(w, request)
		})
		r.post("tare", "new")
		r.want(marker + "new")
	})
}

func TestACommentDeletedMeanwhileIsMadeAgain(t *testing.T) {
	r := newRig(t)
	r.Add(7, githubtest.Bot, marker+"old")
	r.fail("PATCH", 1, func(w http.ResponseWriter, request *http.Request, next http.Handler) {
		r.Comments = nil
		next.ServeHTTP(w, request)
	})
	r.post("tare", "new")
	r.want(marker + "new")
}

func TestWaits(t *testing.T) {
	const secondary = "You have exceeded a secondary rate limit"
	now := time.Unix(1e9, 0).UTC()
	spent := func(d time.Duration) []string {
		return []string{"Date", now.Format(http.TimeFormat), "X-Ratelimit-Remaining", "0", "X-Ratelimit-Reset", fmt.Sprint(now.Add(d).Unix())}
	}
	for name, c := range map[string]struct {
		fault        func(http.ResponseWriter, *http.Request, http.Handler)
		times        int
		waits, error string
	}{
		"primary":           {refuse(403, "API rate limit exceeded", spent(time.Minute)...), 1, "[1m1s]", ""},
		"primary, too long": {refuse(403, "API rate limit exceeded", spent(time.Hour)...), 1, "[]", "1h0m1s, which --wait"},
		"retry-after":       {refuse(403, secondary, append(spent(time.Hour), "Retry-After", "7")...), 2, "[7s 7s]", ""},
		"secondary":         {refuse(403, secondary), 3, "[1m0s 2m0s 4m0s]", ""},
		"429 for ever":      {refuse(429, ""), 99, "[1m0s 2m0s 4m0s]", "--wait"},
		"outage":            {refuse(503, "down"), 99, "[1s 2s 4s 8s]", "503 down"},
		"invalid":           {refuse(422, "Validation Failed"), 99, "[]", "422"},
		"expired":           {refuse(401, "Bad credentials"), 99, "[]", "expired"},
	} {
		for _, method := range []string{"GET", "POST"} {
			r := newRig(t)
			r.fail(method, c.times, c.fault)
			err := r.try()
			if fmt.Sprint(r.waits) != c.waits || (err == nil) != (c.error == "") || !strings.Contains(fmt.Sprint(err), c.error) || errors.Is(err, forge.ErrDenied) {
				t.Errorf("%s on %s: waits %v, error %v", name, method, r.waits, err)
			} else if err == nil {
				r.want(marker + "new")
			}
		}
	}
}

func TestAReadOnlyTokenIsNotRetried(t *testing.T) {
	r := newRig(t)
	r.ReadOnly = true
	if err := r.try(); !errors.Is(err, forge.ErrDenied) || len(r.waits) > 0 {
		t.Errorf("waits %v, error %v", r.waits, err)
	}
}

func TestTheTokenIsNeverShown(t *testing.T) {
	r := newRig(t)
	r.fail("POST", 99, refuse(500, "cannot pass on Bearer "+githubtest.Token))
	if shown := fmt.Sprint(r.try(), r.log); strings.Contains(shown, githubtest.Token) || strings.Count(shown, "Bearer ***") != len(r.waits)+1 {
		t.Error(shown)
	}
	for _, opts := range []forge.Options{
		{URL: r.URL, Token: "secret\nmore", Repository: "a/b"},
		{URL: strings.Replace(r.URL, "//", "//user:secret@", 1), Token: "t", Repository: "a/b"},
		{URL: "secret", Token: "t", Repository: "a/b"},
		{URL: r.URL, Token: "t", Repository: "secret/.."},
	} {
		if _, err := NewClient(opts); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%+v: %v", opts, err)
		}
	}
}

func TestRedirects(t *testing.T) {
	r, elsewhere := newRig(t), githubtest.New(t)
	const path = "/repos/" + githubtest.Repository + "/issues/7/comments"
	r.fail("POST", 1, refuse(307, "", "Location", elsewhere.URL+path))
	if err := r.try(); err == nil || len(elsewhere.Methods) > 0 {
		t.Errorf("another server got %v; error %v", elsewhere.Methods, err)
	}
	r.fail("POST", 1, refuse(301, "", "Location", r.URL+path))
	if err := r.try(); err == nil {
		t.Error("a write that became a GET passed")
	}
	r.fail("POST", 1, refuse(307, "", "Location", r.URL+path))
	r.post("tare", "new")
	r.want(marker + "new")
}

func TestFindPull(t *testing.T) {
	r := newRig(t)
	head := Head{RepositoryID: 5, Owner: "fork", Branch: "fix", Commit: "abc"}
	for _, c := range []struct {
		add  githubtest.Pull
		want string
	}{
		{githubtest.Pull{Number: 1, RepositoryID: 4, Owner: "victim", Branch: "fix", Commit: "abc"}, "0 no open"},
		{githubtest.Pull{Number: 2, RepositoryID: 6, Owner: "fork", Branch: "fix", Commit: "abc"}, "0 no open"},
		{githubtest.Pull{Number: 3, RepositoryID: 5, Owner: "fork", Branch: "fix", Commit: "newer"}, "0 no open"},
		{githubtest.Pull{Number: 4, RepositoryID: 5, Owner: "fork", Branch: "fix", Commit: "abc"}, "4 <nil>"},
		{githubtest.Pull{Number: 5, RepositoryID: 5, Owner: "fork", Branch: "fix", Commit: "abc"}, "0 pull requests 4 and 5"},
	} {
		r.Pulls = append(r.Pulls, c.add)
		if got := fmt.Sprint(r.client().FindPull(t.Context(), head)); !strings.HasPrefix(got, c.want) {
			t.Errorf("with pull request %d: %s", c.add.Number, got)
		}
	}
}
