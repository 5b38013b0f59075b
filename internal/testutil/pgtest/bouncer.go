package pgtest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/testutil"
)

// bouncerSettings hand each transaction the next of a few connections, and wipe
// it afterwards. What would fail now and then on a busy pooler so fails at once.
const bouncerSettings = `[databases]
pooled = host=%s port=%d dbname=%s user=%s %s
[pgbouncer]
unix_socket_dir = %s
auth_type = any
pool_mode = transaction
default_pool_size = 4
server_round_robin = 1
server_reset_query_always = 1
`

// Bouncer starts PgBouncer in transaction mode before a server, and returns its address.
func Bouncer(t testing.TB, server string) string {
	// Debian puts it where only root's PATH looks.
	program := testutil.Need(t, "pgbouncer", "/usr/sbin/pgbouncer")
	config, err := pgx.ParseConfig(server)
	if err != nil {
		t.Fatal(err)
	}
	password := ""
	if config.Password != "" {
		password = "password='" + config.Password + "'"
	}
	dir := socketFolder(t)
	file := filepath.Join(dir, "pgbouncer.ini")
	text := fmt.Sprintf(bouncerSettings, config.Host, config.Port, config.Database, config.User, password, dir)
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(program, file)
	if os.Getuid() == 0 {
		// It refuses to run as root.
		needServerUser(t)
		if out, err := exec.Command("chown", "-R", "postgres", dir).CombinedOutput(); err != nil {
			t.Fatalf("chown: %v\n%s", err, out)
		}
		cmd = exec.Command(program, "-u", "postgres", file)
	}
	var log proc.Log
	cmd.Stderr = &log
	child, err := proc.Start(t.Context(), cmd)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = child.Wait() })

	address := "postgres:///pooled?user=tare&port=6432&host=" + dir
	for began := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		conn, err := pgx.Connect(t.Context(), address)
		if err == nil {
			_ = conn.Close(t.Context())
			return address
		} else if time.Since(began) > time.Minute {
			t.Fatalf("PgBouncer does not answer: %v\n%s", err, log.String())
		}
	}
}
