//go:build nosql

package store

import "errors"

// The drivers for SQLite and PostgreSQL are the largest part of tare's download and of its compiling.
// The tag nosql leaves them out, for a first try from a clone. A store that is a folder needs neither.

var errNoSQL = errors.New("this tare was built with -tags nosql, which leaves out SQLite and PostgreSQL; " +
	"build it without that tag, or name a folder as the store, with / at its end")

func openSQLite(string) (*Store, error) { return nil, errNoSQL }

func openPostgres(string) (*Store, error) { return nil, errNoSQL }

func foreignIfSo(err error) error { return err }
