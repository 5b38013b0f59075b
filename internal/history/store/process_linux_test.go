package store

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func init() {
	suite["TwelveWriters"], suite["Killed"], suite["FullDisk"] = testTwelveWriters, testKilled, testFullDisk
}

// TestMain makes the test binary a writer, if a test starts it as one. For each line "FROM TO VALUES LIMIT"
// it adds those runs in one call, with files of at most LIMIT bytes, and prints how many were new.
func TestMain(m *testing.M) {
	place := os.Getenv("STORE_TEST_PLACE")
	if place == "" {
		os.Exit(m.Run())
	}
	for {
		var from, to, values int
		var limit uint64
		if _, err := fmt.Scanln(&from, &to, &values, &limit); err != nil {
			return
		}
		var added Added
		s, err := Open(place)
		if err == nil && limit > 0 {
			err = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: limit, Max: limit})
		}
		if err == nil {
			added, err = s.Add(context.Background(), batch(from, to, values))
			_ = s.Close()
		}
		fmt.Println(len(slices.DeleteFunc(added.Runs, func(isNew bool) bool { return !isNew })), err)
	}
}

// batch ends with its largest run, so that a limit strikes when the others are written.
func batch(from, to, values int) (c Contents) {
	for n := from; n < to-1; n++ {
		c.Runs = append(c.Runs, made(n, 3))
	}
	return Contents{Runs: append(c.Runs, made(to-1, values))}
}

type writer struct {
	*exec.Cmd
	in  io.Writer
	out *bufio.Reader
}

func startWriter(t *testing.T, place string) writer {
	if testing.Short() {
		t.Skip("it starts processes")
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), "STORE_TEST_PLACE="+place)
	in, err := cmd.StdinPipe()
	must(t, err)
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	return writer{cmd, in, bufio.NewReader(out)}
}

func (w writer) order(from, to, values, limit int) {
	_, _ = fmt.Fprintln(w.in, from, to, values, limit)
}

func (w writer) answer(t *testing.T) (added int, failure string) {
	line, err := w.out.ReadString('\n')
	must(t, err)
	_, _ = fmt.Sscan(line, &added)
	_, failure, _ = strings.Cut(strings.TrimSpace(line), " ")
	return added, strings.TrimPrefix(failure, "<nil>")
}

// testTwelveWriters starts where there is no store. Each writer's runs overlap with its neighbours'.
func testTwelveWriters(t *testing.T, place string) {
	var writers []writer
	for range 12 {
		writers = append(writers, startWriter(t, place))
	}
	for round := range 2 {
		for i, w := range writers {
			w.order(26*round+2*i, 26*round+2*i+4, 3, 0)
		}
		total := 0
		for _, w := range writers {
			added, failure := w.answer(t)
			if total += added; failure != "" {
				t.Error(failure)
			}
		}
		if total != 26 {
			t.Errorf("the writers claim %d new runs of 26", total)
		}
		holds(t, open(t, place), batch(0, 26*round+26, 3))
	}
}

// writing reports whether a write has begun and not ended.
func writing(t *testing.T, s *Store, place string) bool {
	d, ok := s.backend.(*database)
	if !ok {
		staged, _ := fs.Glob(os.DirFS(place), ".adding-*/*")
		return len(staged) > 0
	} else if d.file != "" {
		// The database itself has grown by pages that were not committed.
		info, _ := os.Stat(d.file)
		_, err := os.Stat(d.file + "-journal")
		return err == nil && info.Size() > 100_000
	}
	var locks int
	const query = `SELECT count(*) FROM pg_locks WHERE relation = 'tare_runs'::regclass AND mode = 'RowExclusiveLock'`
	must(t, d.query(t.Context(), query, nil, []any{&locks}, func() error { return nil }))
	return locks > 0
}

// testKilled stops a writer now and then, and kills it once it is found in the middle of a write.
func testKilled(t *testing.T, place string) {
	const size, values = 200, 100_000
	s, w := open(t, place), startWriter(t, place)
	add(t, s, batch(0, size, 3))
	for i := 1; i < 20; i++ {
		w.order(i*size, (i+1)*size, values, 0)
	}
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
		must(t, w.Process.Signal(syscall.SIGSTOP))
		_, err := syscall.Wait4(w.Process.Pid, nil, syscall.WUNTRACED, nil)
		if must(t, err); writing(t, s, place) {
			break
		} else if time.Now().After(deadline) {
			t.Fatal("the writer was never seen to write")
		}
		must(t, w.Process.Signal(syscall.SIGCONT))
	}
	must(t, w.Process.Kill())
	answers, _ := io.ReadAll(w.out)
	_ = w.Wait()

	done := 1 + strings.Count(string(answers), "\n")
	if n := len(read(t, s).Runs); n != done*size && n != (done+1)*size {
		t.Fatalf("%d calls of %d runs had ended, and the store has %d", done, size, n)
	}
	add(t, s, batch(done*size, (done+1)*size, values))
	want := batch(0, size, 3)
	for i := 1; i <= done; i++ {
		want.Runs = append(want.Runs, batch(i*size, (i+1)*size, values).Runs...)
	}
	if holds(t, s, want); writing(t, s, place) {
		t.Error("the killed write left something behind")
	}
}

func testFullDisk(t *testing.T, place string) {
	s, w := open(t, place), startWriter(t, place)
	want := batch(0, 3, 3)
	add(t, s, want)
	free := func() {}
	if d, ok := s.backend.(*database); ok && d.file == "" {
		// The server's disk is not ours to fill, so it is made to give that error.
		execute(t, d, `CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
			CREATE TRIGGER full_disk BEFORE INSERT ON tare_runs FOR EACH ROW WHEN (length(NEW.figures) > 100000) EXECUTE FUNCTION full_disk()`)
		free = func() { execute(t, d, `DROP TRIGGER full_disk ON tare_runs`) }
	}
	w.order(3, 9, 10_000, 100_000)
	if _, failure := w.answer(t); failure == "" {
		t.Fatal("the write did not fail")
	}
	holds(t, s, want)
	free()
	rest := batch(3, 9, 10_000)
	add(t, s, rest)
	holds(t, s, Contents{Runs: append(want.Runs, rest.Runs...)})
}
