//go:build !nosql

package store

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

func openSQLite(path string) (*Store, error) {
	full, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// The journal stays a rollback journal: with a write-ahead log, a store at rest is not always one file.
	address := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(full), "/"),
		RawQuery: "_txlock=immediate&_pragma=busy_timeout(300000)",
	}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	d := dialect{tables: `SELECT name FROM sqlite_master WHERE type = 'table'`}
	return &Store{path, &database{DB: db, dialect: d, file: full, migrations: migrations}}, nil
}

func openPostgres(address string) (*Store, error) {
	// A stray character in a password makes a part of it pass for the host or the database, which errors show.
	_, rest, _ := strings.Cut(address, "://")
	end := strings.IndexAny(rest, "/?#")
	if _, err := url.Parse(address); err != nil || end >= 0 && strings.Contains(rest[end:], "@") || strings.Count(rest, "@") > 1 {
		return nil, errors.New("the store's address is not of the form postgres://USER:PASSWORD@HOST:PORT/DATABASE; within a part, write @ / ? # % as %40 %2F %3F %23 %25")
	}
	config, err := pgx.ParseConfig(address)
	if err != nil {
		// The error itself quotes the address.
		return nil, fmt.Errorf("the store's address, or a PG variable: %w", cmp.Or(errors.Unwrap(err), errors.New("a setting is not valid")))
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, 15*time.Second)
	// Behind a pooler such as PgBouncer, each transaction may get another connection to the
	// server. So all work is done in transactions, and neither a prepared statement nor a setting outlasts one.
	if config.DefaultQueryExecMode == pgx.QueryExecModeCacheStatement {
		config.DefaultQueryExecMode = pgx.QueryExecModeDescribeExec
	}
	searchPath := config.RuntimeParams["search_path"]
	delete(config.RuntimeParams, "search_path")
	// A writer must see what was committed while it waited for the lock.
	d := dialect{
		tables:     `SELECT tablename FROM pg_tables WHERE schemaname = current_schema() AND tablename LIKE 'tare\_%'`,
		lock:       `SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(1952543333)`,
		searchPath: searchPath,
	}
	name := fmt.Sprintf("postgres://%s:%d/%s", config.Host, config.Port, config.Database)
	return &Store{name, &database{DB: stdlib.OpenDB(*config), dialect: d, migrations: migrations}}, nil
}

func foreignIfSo(err error) error {
	if e, ok := errors.AsType[*sqlite.Error](err); ok && e.Code() == sqlite3.SQLITE_NOTADB {
		return errForeign
	}
	return err
}
