package textin

import "io"

// An Ahead reads on another processor, so that unpacking, hashing and cleaning
// cost the parser no time.
type Ahead struct {
	full, empty chan []byte
	stop        chan struct{}
	// err is set before full is closed.
	err        error
	held, rest []byte
}

// ReadAhead starts reading r. The caller must call Close.
func ReadAhead(r io.Reader) *Ahead {
	const buffers = 4
	a := &Ahead{full: make(chan []byte, buffers), empty: make(chan []byte, buffers), stop: make(chan struct{})}
	for range buffers {
		a.empty <- nil
	}
	go func() {
		defer close(a.full)
		for a.err == nil {
			select {
			case <-a.stop:
				return
			case buffer := <-a.empty:
				if buffer == nil {
					buffer = make([]byte, 2*chunk)
				}
				var n int
				n, a.err = r.Read(buffer[:cap(buffer)])
				a.full <- buffer[:n]
			}
		}
	}()
	return a
}

func (a *Ahead) Read(p []byte) (int, error) {
	for len(a.rest) == 0 {
		if a.held != nil {
			a.empty <- a.held
		}
		var ok bool
		if a.held, ok = <-a.full; !ok {
			return 0, a.err
		}
		a.rest = a.held
	}
	n := copy(p, a.rest)
	a.rest = a.rest[n:]
	return n, nil
}

// Close stops the reading. It does not wait for a read that is under way.
func (a *Ahead) Close() { close(a.stop) }
