package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/report"
)

// ErrMissing is a store to which nothing was ever added.
var ErrMissing = errors.New("there is no history")

// A Store is not for use by several goroutines, but any number of processes may share its place.
type Store struct {
	// Name is the place, without credentials.
	Name string
	backend
}

type backend interface {
	index(ctx context.Context) (Contents, error)
	fill(ctx context.Context, runs []*Run) error
	add(ctx context.Context, runs []packed, acks []Ack) (Added, error)
	Close() error
}

// Added says of each record whether it was new.
type Added struct{ Runs, Acks []bool }

// credentials finds them in a mistyped address, which must not become a file's name.
var credentials = regexp.MustCompile(`(?i)password\s*=|:[^/\\]*@|postgres(ql)?:`)

// Open creates nothing: only Add does.
func Open(place string) (*Store, error) {
	switch scheme, _, isURL := strings.Cut(place, "://"); {
	case isURL && (scheme == "postgres" || scheme == "postgresql"):
		return openPostgres(place)
	case isURL || credentials.MatchString(place):
		// The place is left out, since it may hold a password.
		return nil, errors.New("a store is a file, a folder, or an address that begins with postgres://")
	case place == "":
		return nil, errors.New("the store's name is empty")
	}
	info, err := os.Stat(place)
	if err == nil && info.IsDir() || os.IsPathSeparator(place[len(place)-1]) {
		return &Store{place, folder(filepath.Clean(place))}, nil
	} else if err != nil && slices.Contains([]string{".json", ".js", ".csv"}, filepath.Ext(place)) {
		return nil, fmt.Errorf("%s would be a SQLite file; name it *.db, or for JSON files name a folder, with / at its end", place)
	}
	return openSQLite(place)
}

// Index returns the acknowledgements, and the runs with only their heads, each in the order in which they were made.
func (s *Store) Index(ctx context.Context) (Contents, error) {
	c, err := s.index(ctx)
	slices.SortStableFunc(c.Runs, func(a, b *Run) int { return a.When().Compare(b.When()) })
	slices.SortStableFunc(c.Acks, func(a, b Ack) int { return a.Time.Compare(b.Time) })
	return c, s.explain(err)
}

// Fill reads the rest of runs that Index gave.
func (s *Store) Fill(ctx context.Context, runs []*Run) error { return s.explain(s.fill(ctx, runs)) }

// Add adds all of the records that are not yet there, or none.
func (s *Store) Add(ctx context.Context, c Contents) (Added, error) {
	runs, err := pack(c.Runs)
	if err != nil {
		return Added{}, err
	}
	added, err := s.add(ctx, runs, c.Acks)
	if err != nil {
		return Added{}, s.explain(err)
	}
	return added, nil
}

func (s *Store) explain(err error) error {
	if errors.Is(err, ErrMissing) {
		return fmt.Errorf("%w in %s; `tare history add` starts one", err, s.Name)
	} else if err != nil {
		return fmt.Errorf("the store %s: %w", s.Name, err)
	}
	return nil
}

func tooNew(found, known int) error {
	return fmt.Errorf("%w: it has version %d, and this tare knows %d; it was left as it is, and needs a newer tare", report.ErrVersion, found, known)
}
