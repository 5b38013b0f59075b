//go:build !linux

package proc

// AccountAtRest is not known on this system.
func AccountAtRest(int) Account { return Account{} }
