package forge

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

// largestPage is the most that either service gives at a time.
const largestPage = "100"

// List gets all pages of a list. Only the headers say whether there is another: GitLab
// leaves hidden notes out of a page, which may then be short or empty, and may omit the totals.
func List[T any](ctx context.Context, c *Client, path string, filter url.Values) ([]T, error) {
	query := url.Values{"per_page": {largestPage}}
	maps.Copy(query, filter)
	var all []T
	// The last page names no other, and so leaves the query as it was.
	for asked := map[string]bool{}; !asked[query.Encode()]; {
		asked[query.Encode()] = true
		var page []T
		header, err := c.exchange(ctx, http.MethodGet, path+"?"+query.Encode(), nil, &page)
		if err != nil {
			return nil, err
		}
		all = append(all, page...)
		maps.Copy(query, nextPage(header))
	}
	return all, nil
}

var nextLink = regexp.MustCompile(`<[^>?]*\?([^>]*)>\s*;\s*rel="next"`)

// nextPage returns the parameters for the next page. A link's host
// and path are left aside, so that none can lead the token elsewhere.
func nextPage(header http.Header) url.Values {
	if link := nextLink.FindStringSubmatch(strings.Join(header.Values("Link"), ",")); link != nil {
		if query, err := url.ParseQuery(link[1]); err == nil {
			return query
		}
	}
	if page := header.Get("X-Next-Page"); page != "" {
		return url.Values{"page": {page}}
	}
	return nil
}
