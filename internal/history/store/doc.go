// Package store keeps a history's runs in SQLite, in PostgreSQL or in a folder.
// The jobs in internal/history fill it, and have it order the runs and join their points into series.
// docs/guides/history-ci.md says which kind suits whom.
//
// All three kinds keep the same promises:
//
//   - A call adds all of its records or none, even if it is killed or the disk is full.
//   - Any number of processes may write at once.
//   - A run is known by a digest of its commit, branch, time, context and values, so it is stored only once.
//   - No record is ever changed or removed. Withdrawing an acknowledgement adds one.
//   - An older database is migrated in one transaction when it is opened. A newer store, or a file that is no
//     store, is refused and left as it is.
//
// In PostgreSQL the tables are named tare_*, and lie in the first schema of the search path. The PG
// variables work as they do for psql. A pooler such as PgBouncer needs no setting, in session or
// transaction mode.
//
// A folder's files follow docs/schema/store.schema.json, and any others in it are ignored. Deleting a run's
// file drops the run.
package store
