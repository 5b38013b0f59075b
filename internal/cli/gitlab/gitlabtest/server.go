// Package gitlabtest is a local server that follows GitLab's documented
// behaviour, for the few requests that tare makes.
package gitlabtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"
)

// What the server knows. The project has the merge requests 1 to 99, and was once at OldPath.
const (
	Token     = "glpat" + "-notARealToken"
	Bot       = "project_42_bot"
	ProjectID = "42"
	Path      = "group/subgroup/project"
	OldPath   = "group/project"
)

// root has a path, as that of a self-managed GitLab may.
const root = "/gitlab/api/v4"

// A Note is one on a merge request.
type Note struct {
	ID, MergeRequest int
	Author, Body     string
	// System is GitLab's own record of what Author did. Hidden is one that the token may not read.
	System, Hidden bool
}

// A Server's fields may be used between requests, and from Intercept.
type Server struct {
	URL string
	// Commit is the tip of every merge request.
	Commit string
	// ReadOnly gives Token the scope read_api in place of api.
	ReadOnly bool
	// Omit names the headers of paging that the server, or a proxy before it, leaves out.
	Omit  []string
	Notes []Note
	// QuickActions lists those that were carried out.
	QuickActions []string
	// Methods lists those of the requests so far.
	Methods []string
	// Intercept, if set, gets each request, and may pass it on to next.
	Intercept func(w http.ResponseWriter, r *http.Request, next http.Handler)

	mutex  sync.Mutex
	lastID int
}

// New starts a server on the loopback interface, until the test ends.
func New(t testing.TB) *Server {
	s := new(Server)
	const request = root + "/projects/{project}/merge_requests/{iid}"
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+root+"/user", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusOK, object{"username": Bot})
	})
	mux.HandleFunc("GET "+request, found(s.mergeRequest))
	mux.HandleFunc("GET "+request+"/notes", found(s.list))
	mux.HandleFunc("POST "+request+"/notes", found(s.create))
	mux.HandleFunc("PUT "+request+"/notes/{note}", found(s.change))
	mux.HandleFunc("DELETE "+request+"/notes/{note}", found(s.change))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.Methods = append(s.Methods, r.Method)
		switch {
		case r.Header.Get("Authorization") != "Bearer "+Token && r.Header.Get("Private-Token") != Token:
			Refuse(w, http.StatusUnauthorized, "401 Unauthorized")
		case s.ReadOnly && r.Method != http.MethodGet:
			answer(w, http.StatusForbidden, object{"error": "insufficient_scope", "scope": "api",
				"error_description": "The request requires higher privileges than provided by the access token."})
		case s.Intercept != nil:
			s.Intercept(w, r, mux)
		default:
			mux.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL + root
	return s
}

// Add gives a note its ID, and keeps it.
func (s *Server) Add(n Note) Note {
	s.lastID++
	n.ID = s.lastID
	s.Notes = append(s.Notes, n)
	return n
}

// Set changes fields for a client in another process.
func (s *Server) Set(change func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	change()
}

// Held returns the notes, once no request is under way.
func (s *Server) Held() (notes []Note) {
	s.Set(func() { notes = slices.Clone(s.Notes) })
	return notes
}

type object = map[string]any

// Refuse answers with an error in GitLab's form. The message is text or an object.
func Refuse(w http.ResponseWriter, status int, message any) {
	answer(w, status, object{"message": message})
}

func answer(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value)
}

func (n Note) object() object {
	return object{"id": n.ID, "body": n.Body, "author": object{"username": n.Author}, "system": n.System}
}

// found calls handle with the number of the merge request that the path names, if there is one.
func found(handle func(w http.ResponseWriter, r *http.Request, iid int)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		iid, _ := strconv.Atoi(r.PathValue("iid"))
		switch project := r.PathValue("project"); {
		case project == OldPath && r.Method == http.MethodGet:
			moved := strings.Replace(r.URL.Path, OldPath, ProjectID, 1) + "?" + r.URL.RawQuery
			http.Redirect(w, r, moved, http.StatusMovedPermanently)
		case project == OldPath:
			Refuse(w, http.StatusMethodNotAllowed, "Non GET methods are not allowed for moved projects")
		case project != Path && project != ProjectID:
			Refuse(w, http.StatusNotFound, "404 Project Not Found")
		case iid < 1 || iid > 99:
			Refuse(w, http.StatusNotFound, "404 Not found")
		default:
			handle(w, r, iid)
		}
	}
}

func (s *Server) mergeRequest(w http.ResponseWriter, _ *http.Request, iid int) {
	page := fmt.Sprintf("https://example.org/%s/-/merge_requests/%d", Path, iid)
	answer(w, http.StatusOK, object{"iid": iid, "sha": s.Commit, "web_url": page})
}

func (s *Server) list(w http.ResponseWriter, r *http.Request, iid int) {
	all := slices.DeleteFunc(slices.Clone(s.Notes), func(n Note) bool { return n.MergeRequest != iid })
	if r.FormValue("sort") != "asc" {
		slices.Reverse(all)
	}
	page, _ := strconv.Atoi(r.FormValue("page"))
	size, err := strconv.Atoi(r.FormValue("per_page"))
	if err != nil {
		size = 20
	}
	page, size = max(page, 1), min(size, 100)
	s.setPaging(w.Header(), r, page, size, len(all))
	// GitLab takes the hidden ones out after it has cut the page.
	shown := []object{}
	for _, n := range all[min((page-1)*size, len(all)):min(page*size, len(all))] {
		if !n.Hidden {
			shown = append(shown, n.object())
		}
	}
	answer(w, http.StatusOK, shown)
}

func (s *Server) setPaging(header http.Header, r *http.Request, page, size, total int) {
	link := func(page int, relation string) string {
		query := r.URL.Query()
		query.Set("page", strconv.Itoa(page))
		return fmt.Sprintf(`<http://%s%s?%s>; rel=%q`, r.Host, r.URL.EscapedPath(), query.Encode(), relation)
	}
	var links []string
	if page > 1 {
		links = append(links, link(page-1, "prev"))
	}
	header.Set("X-Next-Page", "")
	if page*size < total {
		links = append(links, link(page+1, "next"))
		header.Set("X-Next-Page", strconv.Itoa(page+1))
	}
	header.Set("Link", strings.Join(append(links, link(1, "first")), ", "))
	header.Set("X-Page", strconv.Itoa(page))
	header.Set("X-Total", strconv.Itoa(total))
	header.Set("X-Total-Pages", strconv.Itoa(max(1, (total+size-1)/size)))
	for _, name := range s.Omit {
		header.Del(name)
	}
}

// quickAction is stricter than GitLab, which tries to pass over code blocks.
var quickAction = regexp.MustCompile(`(?m)^/\w+`)

// readBody returns a note's text as GitLab would store it.
func (s *Server) readBody(w http.ResponseWriter, r *http.Request) (body string, ok bool) {
	var sent struct{ Body string }
	isJSON := r.Header.Get("Content-Type") == "application/json"
	if !isJSON || json.NewDecoder(r.Body).Decode(&sent) != nil || sent.Body == "" {
		answer(w, http.StatusBadRequest, object{"error": "body is missing"})
		return "", false
	}
	if utf8.RuneCountInString(sent.Body) > 1_000_000 {
		Refuse(w, http.StatusBadRequest, object{"note": []string{"is too long (maximum is 1000000 characters)"}})
		return "", false
	}
	body = strings.TrimSpace(strings.ReplaceAll(sent.Body, "\r", ""))
	s.QuickActions = append(s.QuickActions, quickAction.FindAllString(body, -1)...)
	return body, true
}

func (s *Server) create(w http.ResponseWriter, r *http.Request, iid int) {
	if body, ok := s.readBody(w, r); ok {
		answer(w, http.StatusCreated, s.Add(Note{MergeRequest: iid, Author: Bot, Body: body}).object())
	}
}

// change does not mind the author, as for a Maintainer's token.
func (s *Server) change(w http.ResponseWriter, r *http.Request, iid int) {
	id, _ := strconv.Atoi(r.PathValue("note"))
	i := slices.IndexFunc(s.Notes, func(n Note) bool { return n.ID == id && n.MergeRequest == iid })
	switch {
	case i < 0:
		Refuse(w, http.StatusNotFound, "404 Not found")
	case s.Notes[i].System:
		Refuse(w, http.StatusForbidden, "403 Forbidden")
	case r.Method == http.MethodDelete:
		s.Notes = slices.Delete(s.Notes, i, i+1)
		w.WriteHeader(http.StatusNoContent)
	default:
		if body, ok := s.readBody(w, r); ok {
			s.Notes[i].Body = body
			answer(w, http.StatusOK, s.Notes[i].object())
		}
	}
}
