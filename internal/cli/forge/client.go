// Package forge has what commenting on GitHub and on GitLab share: a client for
// their REST APIs, its retries, and the keeping of one comment for each key.
//
// Each service has a Go library of its own, which tare does without. They are two of
// the slowest packages to compile, which users wait for, and tare makes six requests of each.
package forge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// requestTimeout is above the time after which the services give up by themselves: 10 s and 60 s.
const requestTimeout = 70 * time.Second

// Options are what the user chooses, for either service.
type Options struct {
	// URL is the API's address, with its path.
	URL   string
	Token string
	// Repository is the path of the repository, or on GitLab also its ID.
	Repository string
	// Author is the login that the token comments as. If it is empty, the service is asked.
	Author string
	// Patience bounds the sum of the waits between tries.
	Patience time.Duration
	// Log is told of each wait, and of what the user should mend.
	Log func(message string)
	// Sleep, if set, stands in for those waits.
	Sleep func(time.Duration)
}

// A Service is what a Client has to know of GitHub or GitLab.
type Service struct {
	// Header goes with every request.
	Header http.Header
	// AddressForm shows what a right address looks like.
	AddressForm string
	// Advice says, by HTTP status, how to mend a refusal.
	Advice map[int]string
}

// A Client talks to one API. The errors of Retry and Keep, and its messages, never hold the token.
type Client struct {
	opts    Options
	service Service
	http    *http.Client
	waited  time.Duration
}

// NewClient checks the address and the token, and sends nothing.
func NewClient(opts Options, service Service) (*Client, error) {
	opts.Token = strings.TrimSpace(opts.Token)
	if opts.Token == "" || strings.ContainsFunc(opts.Token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, errors.New("the token is empty, or has a space or another character that no token has")
	}
	if !plainAddress(opts.URL) {
		// It is not quoted, as a password may have been put into it.
		return nil, errors.New("the API's address must have the form " + service.AddressForm)
	}
	opts.URL = strings.TrimRight(opts.URL, "/")
	client := &http.Client{Timeout: requestTimeout, CheckRedirect: checkRedirect}
	return &Client{opts: opts, service: service, http: client}, nil
}

func plainAddress(text string) bool {
	address, err := url.Parse(text)
	if err != nil || address.Host == "" || address.User != nil || strings.ContainsAny(text, "?#") {
		return false
	}
	return address.Scheme == "https" || address.Scheme == "http"
}

// checkRedirect follows a renamed repository. net/http would send the token to a subdomain
// or to another port, and would turn a write into a GET that seems to succeed.
func checkRedirect(next *http.Request, via []*http.Request) error {
	const mostRedirects = 5
	first := via[0]
	sameServer := next.URL.Scheme == first.URL.Scheme && next.URL.Host == first.URL.Host
	if !sameServer || next.Method != first.Method || len(via) > mostRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

// Do makes one request for a path below the API's address. It sends the JSON of
// body and decodes the answer into result, either of which may be nil.
func (c *Client) Do(ctx context.Context, method, path string, body, result any) error {
	_, err := c.exchange(ctx, method, path, body, result)
	return err
}

func (c *Client) exchange(ctx context.Context, method, path string, body, result any) (http.Header, error) {
	request, err := c.request(ctx, method, path, body)
	if err != nil {
		return nil, err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", method, request.URL, err)
	}
	refuse := func(message string) error {
		return &refusal{method + " " + request.URL.String(), response.StatusCode, response.Header, message}
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		return nil, refuse(cmp.Or(messageOf(answer), http.StatusText(response.StatusCode)))
	}
	if result != nil && json.Unmarshal(answer, result) != nil {
		return nil, refuse("with an answer that is not the API's; its address has the form " + c.service.AddressForm)
	}
	return response.Header, nil
}

func (c *Client) request(ctx context.Context, method, path string, body any) (*http.Request, error) {
	var content bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&content).Encode(body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.opts.URL+path, &content)
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, c.service.Header)
	request.Header.Set("Authorization", "Bearer "+c.opts.Token)
	request.Header.Set("User-Agent", "tare")
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	return request, nil
}

func (c *Client) log(format string, args ...any) {
	c.opts.Log(c.redact(fmt.Sprintf(format, args...)))
}

// redact is for a server or proxy that repeats the request in its answer.
func (c *Client) redact(text string) string { return strings.ReplaceAll(text, c.opts.Token, "***") }
