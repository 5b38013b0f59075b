package proc

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Threads returns those of a process, by their IDs.
func Threads(pid int) map[int]Thread {
	threads := map[int]Thread{}
	dir := fmt.Sprintf("/proc/%d/task/", pid)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name, _ := os.ReadFile(dir + entry.Name() + "/comm")
		times, _ := os.ReadFile(dir + entry.Name() + "/schedstat")
		t := Thread{Name: strings.TrimSuffix(string(name), "\n")}
		if _, err := fmt.Sscan(string(times), &t.Ran, &t.Queued); err == nil {
			id, _ := strconv.Atoi(entry.Name())
			threads[id] = t
		}
	}
	return threads
}

// PinThread confines one thread to a CPU, and leaves the rest of its process free.
func PinThread(id, cpu int) error {
	var set unix.CPUSet
	set.Set(cpu)
	return unix.SchedSetaffinity(id, &set)
}
