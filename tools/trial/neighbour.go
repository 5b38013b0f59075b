package main

import (
	"context"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"

	"github.com/tare-bench/tare/internal/sys/proc"
)

// disturb starts the neighbour, if the part has one.
func (p part) disturb(ctx context.Context) (stop func(), err error) {
	self, err := os.Executable()
	if err != nil || p.Load != bursty {
		return func() {}, err
	}
	neighbour, err := proc.Start(ctx, exec.Command(self, "-neighbour"))
	return neighbour.Kill, err
}

// disturb keeps each CPU busy two fifths of the time, in bursts of 20 to
// 400 ms that sweep through 32 MB.
func disturb(ctx context.Context) {
	var wg sync.WaitGroup
	for range runtime.NumCPU() {
		wg.Go(func() {
			memory := make([]byte, 32<<20)
			for at := 0; ctx.Err() == nil; time.Sleep(20*time.Millisecond + rand.N(580*time.Millisecond)) {
				end := time.Now().Add(20*time.Millisecond + rand.N(380*time.Millisecond))
				for time.Now().Before(end) {
					for range 1000 {
						memory[at]++
						at = (at + 64) % len(memory)
					}
				}
			}
		})
	}
	wg.Wait()
}
