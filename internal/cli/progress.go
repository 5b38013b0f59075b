package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"charm.land/lipgloss/v2"
	"golang.org/x/term"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/render"
)

// progress keeps one line up to date on a terminal. Elsewhere it writes a line
// for each stage and every few seconds.
type progress struct {
	w           io.Writer
	live, quiet bool
	began       time.Time
	done        chan struct{}
	ticker      sync.WaitGroup

	mu               sync.Mutex
	state            tare.Progress
	stages           []string
	updated, written time.Time
}

func newProgress(w io.Writer, quiet bool) *progress {
	p := &progress{w: w, quiet: quiet, live: isTerminal(w) && os.Getenv("CI") == "", began: time.Now(), done: make(chan struct{})}
	p.ticker.Go(func() {
		for tick := time.Tick(250 * time.Millisecond); ; {
			select {
			case <-p.done:
				return
			case <-tick:
				p.mu.Lock()
				p.draw(false)
				p.mu.Unlock()
			}
		}
	})
	return p
}

func (p *progress) update(state tare.Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if state.Finding != nil {
		p.warn(finding(*state.Finding))
		return
	}
	if line := cmp.Or(state.Warning, state.Notice); line != "" {
		p.warn(line)
		return
	}
	p.state, p.updated = state, time.Now()
	// Stages come and go many times, and a log needs only the first.
	stage := string(state.Stage)
	if state.Stage == tare.Bisecting {
		stage = state.Current // each step of a search is news
	} else if state.Estimate != nil {
		stage = "estimating" // and so is the first estimate
	}
	if !slices.Contains(p.stages, stage) {
		p.stages = append(p.stages, stage)
		p.draw(true)
	}
}

// finding gives a case's verdict, and the change in the metric that it comes from.
func finding(c compare.Case) string {
	line := fmt.Sprintf("found: %s %s", c.Verdict, render.Plain(c.Name))
	i := slices.IndexFunc(c.Metrics, func(m compare.Metric) bool { return m.Verdict == c.Verdict })
	if i < 0 {
		return line
	}
	m := c.Metrics[i]
	if m.Change != nil {
		line += " " + render.Change(*m.Change)
	} else if m.Delta != nil {
		line += fmt.Sprintf(" %+.3g", *m.Delta)
	}
	if i > 0 {
		line += " in " + render.Plain(m.Name)
	}
	return line
}

func estimate(e tare.Estimate) string {
	return fmt.Sprintf("%s so far %s (%s to %s) in %s, %d rounds", render.Plain(e.Case),
		render.Change(e.Change), render.Change(e.Low), render.Change(e.High), render.Plain(e.Metric), e.Rounds)
}

func (p *progress) warn(text string) {
	if p.quiet {
		return
	} else if p.live {
		_, _ = fmt.Fprint(p.w, "\r\x1b[K")
	}
	say(p.w, "%s", text)
}

func (p *progress) draw(newStage bool) {
	if p.quiet || p.state.Stage == "" || !p.live && !newStage && time.Since(p.written) < 10*time.Second {
		return
	}
	p.written = time.Now()
	s := p.state
	line := string(s.Stage)
	if s.Estimate != nil {
		// It comes first, since a narrow terminal cuts the end off.
		line, s.Current = estimate(*s.Estimate)+"; "+line, ""
	}
	if s.Stage == tare.Bisecting {
		line, s.Current = s.Current, ""
	}
	if s.Total > 0 && (s.Stage == tare.Measuring || s.Stage == tare.Exploring) {
		line += fmt.Sprintf(": %d of %d decided", s.Done, s.Total)
	} else if s.Total > 0 {
		line += fmt.Sprintf(" %d of %d", s.Done+1, s.Total)
	}
	if left := s.Left - time.Since(p.updated); left > 0 {
		line += fmt.Sprintf(", %s of budget left", render.Duration(left))
	}
	if s.Current != "" {
		line += " (" + render.Plain(s.Current) + ")"
	}
	if !p.live {
		say(p.w, "%s", line)
		return
	}
	const cells = 16
	filled := cells * s.Done / max(1, s.Total)
	line = fmt.Sprintf("%s%s %4s  %s", strings.Repeat("█", filled), strings.Repeat("░", cells-filled), render.Duration(time.Since(p.began)), line)
	if width, _, err := term.GetSize(int(p.w.(*os.File).Fd())); err == nil && width > 1 {
		line = lipgloss.NewStyle().MaxWidth(width - 1).Render(line)
	}
	_, _ = fmt.Fprint(p.w, "\r", line, "\x1b[K")
}

func (p *progress) stop() {
	close(p.done)
	if p.ticker.Wait(); p.live && !p.written.IsZero() {
		_, _ = fmt.Fprint(p.w, "\r\x1b[K")
	}
}
