//go:build unix && !linux

package proc

import "os/exec"

// A mark is of no use here: only Linux shows it on other processes.
type mark struct{}

func startMarked(cmd *exec.Cmd) (mark, error) { return mark{}, cmd.Start() }

func (mark) killAll()           {}
func (mark) killAllButDaemons() {}
func (mark) tree(pid int) []int { return []int{pid} }

func killMarkedScript() string { return "" }

// KillDaemons does nothing, since they cannot be found on this system.
func KillDaemons() {}
