package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/tare-bench/tare/internal/sys/proc"
)

// A hypervisor was seen to take 5 to 25% of the time, in spells of about these lengths.
const (
	stolenShare   = 0.15
	shortestSpell = 100 * time.Microsecond
	longestSpell  = 5 * time.Millisecond
)

// stealFrom imitates stolen time until tare ends. It stops tare's benchmarks for random spells, in which
// they neither run nor wait for a CPU. It returns the share of the time that the spells took.
func stealFrom(tare *proc.Child) (float64, error) {
	done := make(chan struct{})
	go func() {
		_ = tare.Wait()
		close(done)
	}()
	var taken time.Duration
	began, stops := time.Now(), 0
	for {
		select {
		case <-done:
			if stops == 0 {
				return 0, errors.New("no benchmark process was found to steal time from")
			}
			return taken.Seconds() / time.Since(began).Seconds(), nil
		default:
		}
		stopped := stopAll(benchmarksBelow(tare.PID()))
		start := time.Now()
		sleep(shortestSpell + rand.N(longestSpell-shortestSpell))
		resumeAll(stopped)
		taken, stops = taken+time.Since(start), stops+len(stopped)
		// On average, the next spell comes when the share has fallen to the one that is wanted.
		due := float64(taken)/stolenShare - float64(time.Since(began))
		sleep(time.Duration(due * (0.5 + rand.Float64())))
	}
}

// sleep is finer than time.Sleep, which rounds up to a millisecond.
func sleep(d time.Duration) {
	left := syscall.NsecToTimespec(max(0, d).Nanoseconds())
	for errors.Is(syscall.Nanosleep(&left, &left), syscall.EINTR) {
		continue
	}
}

// benchmarksBelow lists the test binaries among a process's descendants.
func benchmarksBelow(pid int) (found []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list) // any process may have ended by now
		for field := range strings.FieldsSeq(string(children)) {
			child, _ := strconv.Atoi(field)
			if strings.Contains(procFile(child, "cmdline"), "\x00-test.") {
				found = append(found, child)
			} else {
				found = append(found, benchmarksBelow(child)...)
			}
		}
	}
	return found
}

func procFile(pid int, name string) string {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	return string(data)
}

var pendingSignals = regexp.MustCompile(`ShdPnd:\s*([0-9a-f]+)`)

// stopState says whether a process is stopped, and whether a signal to stop it is waiting.
func stopState(pid int) (stopped, stopPending bool) {
	status := procFile(pid, "status")
	if match := pendingSignals.FindStringSubmatch(status); match != nil {
		mask, _ := strconv.ParseUint(match[1], 16, 64)
		stopPending = mask&(1<<(syscall.SIGSTOP-1)) != 0
	}
	return strings.Contains(status, "State:\tT"), stopPending
}

// stopAll stops the processes that tare has not stopped itself, as it does to let two sides take turns.
func stopAll(pids []int) (stopped []*os.Process) {
	for _, pid := range pids {
		// The handle keeps a later signal from reaching another process with the same number.
		p, err := os.FindProcess(pid)
		if err != nil {
			continue
		}
		if already, soon := stopState(pid); already || soon || p.Signal(syscall.SIGSTOP) != nil {
			_ = p.Release()
			continue
		}
		stopped = append(stopped, p)
	}
	return stopped
}

// resumeAll lets the processes go on. One that is stopped and has another stop waiting was also stopped
// by tare during the spell, and is left for tare to resume.
func resumeAll(processes []*os.Process) {
	for _, p := range processes {
		if stopped, again := stopState(p.Pid); !stopped || !again {
			_ = p.Signal(syscall.SIGCONT)
		}
		_ = p.Release()
	}
}
