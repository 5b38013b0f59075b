package proc

import (
	"os/exec"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

func affinity(t *testing.T, pid int) (set unix.CPUSet) {
	if err := unix.SchedGetaffinity(pid, &set); err != nil {
		t.Error(err)
	}
	return set
}

func TestPinAndUnpin(t *testing.T) {
	child, err := Start(t.Context(), exec.Command("sleep", "1000"))
	if err != nil {
		t.Fatal(err)
	}
	pid := child.PID()
	for _, pin := range []func(id, cpu int) error{Pin, PinThread} {
		cpu := Cores()[0]
		err := pin(pid, cpu)
		if set := affinity(t, pid); err != nil || set.Count() != 1 || !set.IsSet(cpu) {
			t.Errorf("it has %d CPUs: %v", set.Count(), err)
		}
		Unpin(pid)
		if affinity(t, pid) != allowed {
			t.Error("it is still pinned")
		}
	}
	child.Kill()
	_ = child.Wait()
	if Pin(pid, Cores()[0]) == nil {
		t.Error("a process that has gone was pinned")
	}
}

func TestChildrenAndThreads(t *testing.T) {
	child, err := Start(t.Context(), Shell("sleep 1000 & sleep 1000 & wait"))
	if err != nil {
		t.Fatal(err)
	}
	eventually(t, "two children", func() bool { return len(Children(child.PID())) == 2 })
	if len(Threads(unix.Getpid())) == 0 {
		t.Skip("the kernel keeps no scheduler statistics")
	}
	sleeper := Children(child.PID())[0]
	eventually(t, "a thread named sleep", func() bool { return Threads(sleeper)[sleeper].Name == "sleep" })
}

func TestMetronomeRunsOnItsCPU(t *testing.T) {
	procs, cpu := runtime.GOMAXPROCS(0), Cores()[0]
	m := NewMetronome(cpu)
	for range 2 {
		var set unix.CPUSet
		m.Start()
		m.Do(func() { set = affinity(t, 0) })
		m.Stop()
		if set.Count() != 1 || !set.IsSet(cpu) {
			t.Errorf("it may run on %d CPUs", set.Count())
		}
	}
	m.Close()
	if now := runtime.GOMAXPROCS(0); now != procs {
		t.Errorf("GOMAXPROCS went from %d to %d", procs, now)
	}
}
