// Package githubtest is a local server that follows GitHub's documented
// behaviour, for the few requests that tare makes.
package githubtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
	"unicode/utf8"
)

// What the server knows.
const (
	Token      = "ghs_notARealToken"
	Repository = "org/project"
	Bot        = "github-actions[bot]"
)

// A Comment is one on a pull request.
type Comment struct {
	ID, Pull     int
	Author, Body string
}

// A Pull is an open pull request, with its head.
type Pull struct {
	Number, RepositoryID  int
	Owner, Branch, Commit string
}

// A Server's fields may be used between requests, and from Intercept.
type Server struct {
	// URL has a path, as an Enterprise Server's does.
	URL string
	// Login is whose Token is. Unless User is set, that is an app.
	Login    string
	User     bool
	ReadOnly bool
	Pulls    []Pull
	Comments []Comment
	// Methods lists those of the requests so far.
	Methods []string
	// Intercept, if set, gets each request, and may pass it on to next.
	Intercept func(w http.ResponseWriter, r *http.Request, next http.Handler)

	mutex  sync.Mutex
	lastID int
}

// New starts a server on the loopback interface, until the test ends.
func New(t testing.TB) *Server {
	s := &Server{Login: Bot}
	const repo = "/api/v3/repos/" + Repository
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/v3/user", s.user)
	mux.HandleFunc("GET "+repo+"/pulls", s.listPulls)
	mux.HandleFunc("GET "+repo+"/issues/{number}/comments", s.listComments)
	mux.HandleFunc("POST "+repo+"/issues/{number}/comments", s.create)
	mux.HandleFunc("PATCH "+repo+"/issues/comments/{number}", s.change)
	mux.HandleFunc("DELETE "+repo+"/issues/comments/{number}", s.change)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.Methods = append(s.Methods, r.Method)
		switch {
		case r.Header.Get("Authorization") != "Bearer "+Token:
			Refuse(w, http.StatusUnauthorized, "Bad credentials")
		case s.ReadOnly && r.Method != http.MethodGet:
			Refuse(w, http.StatusForbidden, "Resource not accessible by integration")
		case s.Intercept != nil:
			s.Intercept(w, r, mux)
		default:
			mux.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL + "/api/v3"
	return s
}

// Add puts a comment on a pull request.
func (s *Server) Add(pull int, author, body string) Comment {
	s.lastID++
	s.Comments = append(s.Comments, Comment{s.lastID, pull, author, body})
	return s.Comments[len(s.Comments)-1]
}

// Set changes fields for a client in another process, whose requests are not
// otherwise ordered after the change.
func (s *Server) Set(change func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	change()
}

// Held returns the comments, once no request is under way.
func (s *Server) Held() []Comment {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.Comments)
}

type object = map[string]any

// Refuse answers with an error in GitHub's form.
func Refuse(w http.ResponseWriter, status int, message string) {
	answer(w, status, object{"message": message})
}

func answer(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value)
}

func (c Comment) object() object {
	return object{"id": c.ID, "body": c.Body, "user": object{"login": c.Author}, "html_url": fmt.Sprintf("https://example.org/pull/%d#issuecomment-%d", c.Pull, c.ID)}
}

func number(r *http.Request) int {
	n, _ := strconv.Atoi(r.PathValue("number"))
	return n
}

func (s *Server) user(w http.ResponseWriter, _ *http.Request) {
	if !s.User {
		Refuse(w, http.StatusForbidden, "Resource not accessible by integration")
		return
	}
	answer(w, http.StatusOK, object{"login": s.Login})
}

func (s *Server) listPulls(w http.ResponseWriter, r *http.Request) {
	all := []object{}
	for _, p := range s.Pulls {
		if head := r.FormValue("head"); head == "" || head == p.Owner+":"+p.Branch {
			all = append(all, object{"number": p.Number, "head": object{"ref": p.Branch, "sha": p.Commit, "repo": object{"id": p.RepositoryID}}})
		}
	}
	answerPage(w, r, all)
}

func (s *Server) listComments(w http.ResponseWriter, r *http.Request) {
	all := []object{}
	for _, c := range s.Comments {
		if c.Pull == number(r) {
			all = append(all, c.object())
		}
	}
	answerPage(w, r, all)
}

func answerPage(w http.ResponseWriter, r *http.Request, all []object) {
	page, _ := strconv.Atoi(r.FormValue("page"))
	size, err := strconv.Atoi(r.FormValue("per_page"))
	if err != nil {
		size = 30
	}
	page, size = max(page, 1), min(size, 100)
	if page*size < len(all) {
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?per_page=%d&page=%d>; rel="next"`, r.Host, r.URL.Path, size, page+1))
	}
	answer(w, http.StatusOK, all[min((page-1)*size, len(all)):min(page*size, len(all))])
}

func readBody(w http.ResponseWriter, r *http.Request) (body string, ok bool) {
	var sent struct{ Body string }
	if json.NewDecoder(r.Body).Decode(&sent) != nil || sent.Body == "" || utf8.RuneCountInString(sent.Body) > 65536 {
		Refuse(w, http.StatusUnprocessableEntity, "Validation Failed")
		return "", false
	}
	return sent.Body, true
}

func (s *Server) create(w http.ResponseWriter, r *http.Request) {
	if body, ok := readBody(w, r); ok {
		answer(w, http.StatusCreated, s.Add(number(r), s.Login, body).object())
	}
}

// change does not mind the author: with write access, a token can edit anyone's comment.
func (s *Server) change(w http.ResponseWriter, r *http.Request) {
	i := slices.IndexFunc(s.Comments, func(c Comment) bool { return c.ID == number(r) })
	if i < 0 {
		Refuse(w, http.StatusNotFound, "Not Found")
	} else if r.Method == http.MethodDelete {
		s.Comments = slices.Delete(s.Comments, i, i+1)
		w.WriteHeader(http.StatusNoContent)
	} else if body, ok := readBody(w, r); ok {
		s.Comments[i].Body = body
		answer(w, http.StatusOK, s.Comments[i].object())
	}
}
