package store

import (
	"maps"
	"net/url"
	"strings"
)

// A dialect is what differs between the databases.
type dialect struct {
	// tables lists the tables that bear on whether this is a store.
	tables string
	// lock keeps other writers out until the transaction ends.
	lock string
	// searchPath is set for each transaction, unless it is empty.
	searchPath string
}

// WithoutPassword returns a store's place as a suggested command may show it.
func WithoutPassword(place string) string {
	if !strings.Contains(place, "://") {
		return place
	}
	address, err := url.Parse(place)
	if err != nil {
		return "…"
	}
	if address.User != nil {
		address.User = url.User(address.User.Username())
	}
	query := address.Query()
	maps.DeleteFunc(query, func(key string, _ []string) bool { return strings.Contains(strings.ToLower(key), "password") })
	address.RawQuery = query.Encode()
	return address.String()
}
