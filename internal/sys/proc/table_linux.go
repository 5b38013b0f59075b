package proc

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// A process is an entry of the system's table.
type process struct {
	pid, parent, session int
	// started is in clock ticks since the machine booted.
	started uint64
}

func allPIDs() (pids []int) {
	dir, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer func() { _ = dir.Close() }()
	names, _ := dir.Readdirnames(0)
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

// readProcess reports false for a process that has gone.
func readProcess(pid int) (process, bool) {
	// The places of the fields in proc_pid_stat(5), counted from the one after the name.
	const parent, session, started = 1, 3, 19
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	// The name is in brackets, and may hold anything.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= started {
		return process{}, false
	}
	p := process{pid: pid}
	p.parent, _ = strconv.Atoi(fields[parent])
	p.session, _ = strconv.Atoi(fields[session])
	p.started, _ = strconv.ParseUint(fields[started], 10, 64)
	return p, true
}

func readProcesses(pids []int) (processes []process) {
	for _, pid := range pids {
		if p, ok := readProcess(pid); ok {
			processes = append(processes, p)
		}
	}
	return processes
}

func pidsOf(processes []process) []int {
	pids := make([]int, len(processes))
	for i, p := range processes {
		pids[i] = p.pid
	}
	return pids
}

// withDescendants appends to pids their descendants among the processes, each after its parent.
func withDescendants(pids []int, among []process) []int {
	listed := map[int]bool{}
	for _, pid := range pids {
		listed[pid] = true
	}
	children := map[int][]int{}
	for _, p := range among {
		if !listed[p.pid] {
			children[p.parent] = append(children[p.parent], p.pid)
		}
	}
	for i := 0; i < len(pids); i++ {
		pids = append(pids, children[pids[i]]...)
	}
	return pids
}

// Children lists the processes that one has started.
func Children(pid int) (children []int) {
	for _, p := range readProcesses(allPIDs()) {
		if p.parent == pid {
			children = append(children, p.pid)
		}
	}
	return children
}
