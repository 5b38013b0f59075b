package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tare-bench/tare/report"
)

// migrations has the statements that lead to each version from the one before. Released ones never change.
// A run is one row, since a row for each point would make millions.
var migrations = []string{`
CREATE TABLE tare_version (version INTEGER NOT NULL);
INSERT INTO tare_version VALUES (0);
CREATE TABLE tare_names (id TEXT PRIMARY KEY, benchmarks BYTEA NOT NULL);
CREATE TABLE tare_runs (id TEXT PRIMARY KEY, head TEXT NOT NULL, names TEXT NOT NULL REFERENCES tare_names, figures BYTEA NOT NULL);
CREATE TABLE tare_acks (id TEXT PRIMARY KEY, ack TEXT NOT NULL)`,
}

var errForeign = fmt.Errorf("%w: it is not a store of tare's, and was left as it is", report.ErrStructure)

// each scans every row into the targets, and then calls use.
func each(ctx context.Context, tx *sql.Tx, query string, args, targets []any, use func() error) error {
	rows, err := tx.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	for err == nil && rows.Next() {
		if err = rows.Scan(targets...); err == nil {
			err = use()
		}
	}
	return errors.Join(err, rows.Err(), rows.Close())
}

// version is 0 for an empty database.
func (d *database) version(ctx context.Context, tx *sql.Tx) (version int, err error) {
	var name string
	var tables []string
	err = each(ctx, tx, d.tables, nil, []any{&name}, func() error { tables = append(tables, name); return nil })
	if err != nil || len(tables) == 0 {
		return 0, foreignIfSo(err)
	} else if !slices.Contains(tables, "tare_version") {
		return 0, errForeign
	}
	switch err = each(ctx, tx, `SELECT version FROM tare_version`, nil, []any{&version}, func() error { return nil }); {
	case err == nil && version < 1:
		return 0, errForeign
	case version > len(d.migrations):
		return 0, tooNew(version, len(d.migrations))
	}
	return version, err
}

// checkFile returns ErrMissing if SQLite's file is not there.
func (d *database) checkFile() error {
	if d.file == "" {
		return nil
	}
	info, err := os.Stat(d.file)
	if errors.Is(err, fs.ErrNotExist) {
		return ErrMissing
	} else if err == nil && (info.Size() == 1 || !info.Mode().IsRegular()) {
		return errForeign // SQLite would take it for empty, and write over it
	}
	return err
}

// ready makes sure that there is a store of the current version to read.
func (d *database) ready(ctx context.Context) error {
	if err := d.checkFile(); err != nil {
		return err
	}
	var version int
	err := d.transact(ctx, readOnly, func(tx *sql.Tx) (err error) {
		version, err = d.version(ctx, tx)
		return err
	})
	switch {
	case err != nil || version == len(d.migrations):
		return err
	case version == 0:
		return ErrMissing
	}
	return d.write(ctx, func(*sql.Tx) error { return nil })
}

// transact lends a transaction, which is rolled back unless use commits it. One that may write has the lock.
func (d *database) transact(ctx context.Context, options sql.TxOptions, use func(*sql.Tx) error) error {
	tx, err := d.BeginTx(ctx, &options)
	if err != nil {
		return foreignIfSo(err)
	}
	defer func() { _ = tx.Rollback() }()
	if !options.ReadOnly && d.lock != "" {
		_, err = tx.ExecContext(ctx, d.lock)
	}
	if err == nil && d.searchPath != "" {
		_, err = tx.ExecContext(ctx, `SELECT set_config('search_path', $1, true)`, d.searchPath)
	}
	if err != nil {
		return err
	}
	return use(tx)
}

var readOnly = sql.TxOptions{ReadOnly: true}

// query is each in a transaction of its own.
func (d *database) query(ctx context.Context, query string, args, targets []any, use func() error) error {
	return d.transact(ctx, readOnly, func(tx *sql.Tx) error { return each(ctx, tx, query, args, targets, use) })
}

// write creates or migrates the schema and makes a change, all in one transaction.
func (d *database) write(ctx context.Context, change func(*sql.Tx) error) error {
	err := d.checkFile()
	if errors.Is(err, ErrMissing) {
		err = os.MkdirAll(filepath.Dir(d.file), 0o777)
	}
	if err != nil {
		return err
	}
	return d.transact(ctx, sql.TxOptions{}, func(tx *sql.Tx) error {
		version, err := d.version(ctx, tx)
		if err != nil {
			return err
		}
		for ; version < len(d.migrations); version++ {
			if _, err := tx.ExecContext(ctx, fmt.Sprintf("%s; UPDATE tare_version SET version = %d", d.migrations[version], version+1)); err != nil {
				return fmt.Errorf("making version %d of its tables: %w", version+1, err)
			}
		}
		if err := change(tx); err != nil {
			return err
		}
		return tx.Commit()
	})
}
