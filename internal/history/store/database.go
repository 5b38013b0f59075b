package store

import (
	"bytes"
	"compress/gzip"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A database is a store in SQLite or PostgreSQL.
type database struct {
	*sql.DB
	dialect
	// file is SQLite's.
	file       string
	migrations []string
}

func (d *database) index(ctx context.Context) (c Contents, err error) {
	if err := d.ready(ctx); err != nil {
		return c, err
	}
	var id string
	var text []byte
	// One statement sees one state of the store.
	const query = `SELECT id, head FROM tare_runs UNION ALL SELECT '', ack FROM tare_acks ORDER BY 1, 2`
	err = d.query(ctx, query, nil, []any{&id, &text}, func() error {
		if id == "" {
			c.Acks = append(c.Acks, Ack{})
			return damaged(json.Unmarshal(text, &c.Acks[len(c.Acks)-1]))
		}
		r := &Run{key: id}
		c.Runs = append(c.Runs, r)
		return damaged(json.Unmarshal(text, &r.Head))
	})
	return c, err
}

func (d *database) fill(ctx context.Context, runs []*Run) error {
	cache, lists := nameCache{}, map[string][]*Benchmark{}
	for chunk := range slices.Chunk(runs, 100) {
		var ids, wanted []any
		for _, r := range chunk {
			ids = append(ids, r.key)
		}
		type body struct {
			names   string
			figures []byte
		}
		var id string
		var row body
		bodies := map[string]body{}
		err := d.query(ctx, `SELECT id, names, figures FROM tare_runs`+whereID(ids), ids, []any{&id, &row.names, &row.figures}, func() error {
			if bodies[id] = row; lists[row.names] == nil && !slices.Contains(wanted, any(row.names)) {
				wanted = append(wanted, row.names)
			}
			return nil
		})
		if err == nil && len(wanted) > 0 {
			var zipped []byte
			err = d.query(ctx, `SELECT id, benchmarks FROM tare_names`+whereID(wanted), wanted, []any{&id, &zipped}, func() (err error) {
				lists[id], err = cache.unzip(zipped)
				return damaged(err)
			})
		}
		if err != nil {
			return err
		}
		for _, r := range chunk {
			r.Benchmarks = lists[bodies[r.key].names]
			if err := r.unpack(bodies[r.key].figures); err != nil {
				return err
			}
		}
	}
	return nil
}

func whereID(ids []any) string {
	marks := make([]string, len(ids))
	for i := range marks {
		marks[i] = fmt.Sprintf("$%d", i+1)
	}
	return " WHERE id IN (" + strings.Join(marks, ",") + ")"
}

func (c nameCache) unzip(zipped []byte) (list []*Benchmark, err error) {
	in, err := gzip.NewReader(bytes.NewReader(zipped))
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(in)
	if err != nil {
		return nil, err
	}
	for line := range bytes.Lines(text) {
		b, err := c.parse(line)
		if err != nil {
			return nil, err
		}
		list = append(list, b)
	}
	return list, nil
}

func (d *database) add(ctx context.Context, runs []packed, acks []Ack) (Added, error) {
	added := Added{make([]bool, len(runs)), make([]bool, len(acks))}
	return added, d.write(ctx, func(tx *sql.Tx) (err error) {
		insert := func(into string, values ...any) bool {
			var result sql.Result
			var rows int64
			if err == nil {
				result, err = tx.ExecContext(ctx, "INSERT INTO "+into+" ON CONFLICT DO NOTHING", values...)
			}
			if err == nil {
				rows, err = result.RowsAffected()
			}
			return rows > 0
		}
		written := map[string]bool{}
		for i, r := range runs {
			names := digest(r.names)
			if !written[names] {
				var zipped bytes.Buffer
				out := gzip.NewWriter(&zipped)
				_, zipErr := out.Write(r.names)
				err, written[names] = errors.Join(err, zipErr, out.Close()), true
				insert("tare_names (id, benchmarks) VALUES ($1, $2)", names, zipped.Bytes())
			}
			added.Runs[i] = insert("tare_runs (id, head, names, figures) VALUES ($1, $2, $3, $4)", r.id, string(encode(r.Head)), names, r.figures)
		}
		for i, a := range acks {
			added.Acks[i] = insert("tare_acks (id, ack) VALUES ($1, $2)", digest(encode(a)), string(encode(a)))
		}
		return err
	})
}
