package proc

import (
	"os"
	"time"
)

const (
	// A Tail keeps tailSize bytes, far more than a message shows, and reads up to readSize at a time.
	tailSize, readSize = 16 << 10, 64 << 10
	// pipeSize is the most that Linux gives to any user by default.
	pipeSize = 1 << 20
	// tailRest is the pause between reads, so that tare does not work at a command's every line.
	tailRest = 5 * time.Millisecond
	// lastWait is how long Close waits for a stray process that still has the pipe open.
	lastWait = 200 * time.Millisecond
)

// A Tail is a pipe that keeps the end of a timed command's output, in bounded memory and on no disk.
type Tail struct {
	// File is the end to which the command writes.
	File *os.File

	reader *os.File
	// closing is closed by Close, and done when the pipe has been read to its end.
	closing, done chan struct{}
	end           []byte
	total         int64
}

// NewTail returns a Tail. Close must follow.
func NewTail() (*Tail, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	t := &Tail{File: writer, reader: reader, closing: make(chan struct{}), done: make(chan struct{})}
	go t.read(enlarge(writer))
	return t, nil
}

// read rests only if the pipe is roomy, since a small one would fill meanwhile and stall the command.
func (t *Tail) read(roomy bool) {
	defer close(t.done)
	buffer := make([]byte, readSize)
	for {
		n, err := t.reader.Read(buffer)
		t.total += int64(n)
		t.end = append(t.end, buffer[max(0, n-tailSize):n]...)
		if extra := len(t.end) - tailSize; extra > 0 {
			t.end = append(t.end[:0], t.end[extra:]...)
		}
		if err != nil {
			return
		}
		// Once a command has written a pipeful, it may fill the pipe during a rest.
		if roomy && n < len(buffer) && t.total < pipeSize {
			select {
			case <-t.closing:
			case <-time.After(tailRest):
			}
		}
	}
}

// Close returns the end of the output, and the length of all of it. The command must have ended.
func (t *Tail) Close() (end []byte, total int64) {
	_ = t.File.Close()
	close(t.closing)
	giveUp := time.AfterFunc(lastWait, func() { _ = t.reader.Close() })
	<-t.done
	giveUp.Stop()
	_ = t.reader.Close()
	return t.end, t.total
}
