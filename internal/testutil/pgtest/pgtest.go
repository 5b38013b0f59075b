// Package pgtest gives tests a real PostgreSQL.
package pgtest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/tare-bench/tare/internal/testutil"
)

// Server returns the address in TARE_TEST_POSTGRES, or else that of a server which it starts for the test.
func Server(t testing.TB) string {
	if address := os.Getenv("TARE_TEST_POSTGRES"); address != "" {
		return address
	}
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/pg_ctl")
	if path, err := exec.LookPath("pg_ctl"); err == nil {
		found = append(found, path)
	}
	if len(found) == 0 {
		testutil.Missing(t, "PostgreSQL, or a server in TARE_TEST_POSTGRES")
	}
	dir := socketFolder(t)
	run := func(args ...string) {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%q: %v\n%s", args, err, out)
		}
	}
	control := []string{found[len(found)-1], "-D", filepath.Join(dir, "data")}
	if os.Getuid() == 0 {
		// The server refuses to run as root.
		needServerUser(t)
		run("chown", "postgres", dir)
		control = append([]string{"runuser", "-u", "postgres", "--"}, control...)
	}
	run(append(control, "initdb", "-o", "--no-sync --auth=trust --username=tare --encoding=UTF8 --no-locale")...)
	run(append(control, "start", "-l", filepath.Join(dir, "log"), "-o", "-c listen_addresses= -k "+dir)...)
	t.Cleanup(func() { run(append(control, "stop", "-m", "immediate")...) })
	return "postgres:///postgres?user=tare&host=" + dir
}

// needServerUser ends a test that runs as root, if there is no user to run a server as.
func needServerUser(t testing.TB) {
	if _, err := user.Lookup("postgres"); err != nil {
		testutil.Missing(t, "the user postgres")
	}
}

func socketFolder(t testing.TB) string {
	dir, err := os.MkdirTemp("", "tare-pg") //nolint:usetesting // a socket's path must be short, and open to the server's user
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// Fresh returns the address of an empty schema on a server, which lasts as long as the test.
func Fresh(t testing.TB, server string) string {
	schema := "test_" + strings.ToLower(rand.Text())
	run := func(statement string) {
		ctx := context.Background() //nolint:usetesting // the test's own ends before its cleanup
		conn, err := pgx.Connect(ctx, server)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = conn.Close(ctx) }()
		if _, err := conn.Exec(ctx, statement); err != nil {
			t.Fatal(err)
		}
	}
	run("CREATE SCHEMA " + schema)
	t.Cleanup(func() { run("DROP SCHEMA " + schema + " CASCADE") })
	address, err := url.Parse(server)
	if err != nil {
		t.Fatal(err)
	}
	address.RawQuery = strings.TrimPrefix(address.RawQuery+"&search_path="+schema, "&")
	return address.String()
}
