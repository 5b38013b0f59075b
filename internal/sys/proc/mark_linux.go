package proc

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// A mark is a number that all processes of a family inherit, and keep in any
// process group or session, and as orphans. It is carried in two ways:
//
//   - As the soft limit on file locks, which Linux has not enforced since 2.4.25.
//     That is quick to read, and survives `env -i` and servers that overwrite
//     their environment. But tare can set it only once the first process runs.
//   - In a variable, which is there from the start, and which a second tare
//     within the family leaves as it is.
//
// A cgroup or a PID namespace would need rights that CI jobs often lack, and
// would change what is measured. A subreaper dies with tare.
type mark uint64

// A mark has 18 digits: 9 that are random for each tare, and 9 that count its families.
const marksPerRun = 1e9

// markPrefix begins the name of the variable that holds a mark.
const markPrefix = "TARE_FAMILY_"

var (
	runID        = marksPerRun/10 + rand.Uint64N(marksPerRun*9/10)
	markVariable = fmt.Sprint(markPrefix, runID)
	marksGiven   atomic.Uint64
)

// startMarked starts cmd with a new mark.
func startMarked(cmd *exec.Cmd) (mark, error) {
	m := mark(runID*marksPerRun + marksGiven.Add(1))
	cmd.Env = append(cmd.Environ(), m.entry())
	if cmd.Path == "/bin/sh" && len(cmd.Args) > 2 && cmd.Args[1] == "-c" {
		// A shell starts others too soon to wait for tare, so it sets the limit itself. The flag is -w in dash, and -x in bash.
		cmd.Args = slices.Clone(cmd.Args)
		cmd.Args[2] = fmt.Sprintf("{ ulimit -S -w %d || ulimit -S -x %[1]d; } 2>/dev/null || :; %s", m, cmd.Args[2])
	}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	m.spread(cmd.Process.Pid)
	return m, nil
}

// spread gives the limit to a new process, and to any that it has started by now, as it may on a busy machine.
func (m mark) spread(pid int) {
	m.setLimit(pid)
	seen := map[int]bool{pid: true}
	for again := true; again; {
		again = false
		// Their IDs are higher, unless the count has just wrapped.
		newer := readProcesses(slices.DeleteFunc(allPIDs(), func(id int) bool { return id <= pid }))
		for _, id := range withDescendants([]int{pid}, newer) {
			if !seen[id] && limitOf(id) != m {
				seen[id] = true
				again = m.setLimit(id) || again
			}
		}
	}
}

// entry is the mark as it stands in an environment.
func (m mark) entry() string { return fmt.Sprintf("%s=%d", markVariable, m) }

// setLimit fails where the hard limit is low. The variable then serves alone.
func (m mark) setLimit(pid int) (done bool) {
	var limit unix.Rlimit
	if unix.Prlimit(pid, unix.RLIMIT_LOCKS, nil, &limit) != nil {
		return false
	}
	limit.Cur = uint64(m)
	return unix.Prlimit(pid, unix.RLIMIT_LOCKS, &limit, nil) == nil
}

// limitOf is 0 for a process of another user's.
func limitOf(pid int) mark {
	var limit unix.Rlimit
	_ = unix.Prlimit(pid, unix.RLIMIT_LOCKS, nil, &limit)
	return mark(limit.Cur)
}

func environmentHas(pid int, text string) bool {
	environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	return bytes.Contains(environment, []byte(text))
}

// bearers goes by the limit alone, and so is quick enough to call between any two measurements.
func (m mark) bearers() []process {
	return readProcesses(slices.DeleteFunc(allPIDs(), func(pid int) bool { return limitOf(pid) != m }))
}

// tree returns a member and its descendants, each after its parent.
func (m mark) tree(pid int) []int { return withDescendants([]int{pid}, m.bearers()) }

// killAll searches in every way, and so is for the rare case of a timeout or a signal.
func (m mark) killAll() {
	killWithDescendants(func(pid int) bool { return limitOf(pid) == m || environmentHas(pid, m.entry()) })
}

// killBearers is killAll for a family whose first process had the limit before it started any other.
func (m mark) killBearers() {
	killFound(func() []int { return pidsOf(m.bearers()) })
}

// killAllButDaemons spares the members that are in a session of their own.
func (m mark) killAllButDaemons() {
	session, _ := unix.Getsid(0)
	killFound(func() []int {
		return pidsOf(slices.DeleteFunc(m.bearers(), func(p process) bool { return p.session != session }))
	})
}

// KillDaemons ends all that any Child has left running. The guardian would do
// so too, but only a moment after the program has ended.
func KillDaemons() {
	if marksGiven.Load() == 0 {
		return
	}
	killWithDescendants(func(pid int) bool {
		return uint64(limitOf(pid))/marksPerRun == runID || environmentHas(pid, markVariable+"=")
	})
}

// killWithDescendants kills the processes that are marked, and those below them that have lost their mark.
func killWithDescendants(marked func(pid int) bool) {
	self, _ := readProcess(os.Getpid())
	killFound(func() []int {
		// Reading an environment waits for a process that hangs on a disk, so older ones are left out.
		younger := slices.DeleteFunc(readProcesses(allPIDs()), func(p process) bool { return p.started < self.started })
		roots := slices.DeleteFunc(pidsOf(younger), func(pid int) bool { return !marked(pid) })
		return withDescendants(roots, younger)
	})
}

// killFound searches until it finds no new process, since one may start another before it is killed.
func killFound(find func() []int) {
	killed := map[int]bool{}
	for again := true; again; {
		again = false
		for _, pid := range find() {
			if !killed[pid] {
				killed[pid] = true
				// One that cannot be killed, as under sudo, may go on starting others for ever.
				again = unix.Kill(pid, unix.SIGKILL) == nil || again
			}
		}
	}
}

// killMarkedScript is the guardian's version of KillDaemons.
func killMarkedScript() string {
	return fmt.Sprintf(`killed=' ' again=true
while $again; do
	again=false
	for file in $(grep -ls '^Max file locks  *%d[0-9]\{9\} ' /proc/[0-9]*/limits; grep -als '%s=' /proc/[0-9]*/environ); do
		pid=${file#/proc/}
		pid=${pid%%/*}
		case $killed in *" $pid "*) continue ;; esac
		killed="$killed$pid "
		kill -s KILL "$pid" && again=true
	done
done`, runID, markVariable)
}
