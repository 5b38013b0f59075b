package measure

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// visit takes one round's samples of a job's cases, in fresh processes.
func (l *lane) visit(ctx context.Context, rd *round, tasks []task) error {
	var together, apart []task
	for _, t := range l.stillWanted(tasks) {
		if t.plan.method == InTurn {
			apart = append(apart, t)
		} else {
			together = append(together, t)
		}
	}
	launch := Launch{Procs: tasks[0].suite.Procs, Seed: rd.random.Uint32()}
	if err := l.visitTogether(ctx, rd, launch, together); err != nil {
		return err
	}
	return l.visitInTurn(ctx, rd, launch, apart)
}

func (r *run) stillWanted(tasks []task) []task {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(tasks), func(t task) bool { return !t.current() || r.left() <= 0 })
}

func sources(tasks []task, side int) []string {
	names := make([]string, len(tasks))
	for i, t := range tasks {
		names[i] = t.sides[side].source
	}
	return names
}

func (r *run) newCursor(binary Binary, launch Launch, tasks []task, side int) *cursor {
	for _, source := range sources(tasks, side) {
		if top := topLevel(source); !slices.Contains(launch.Benchmarks, top) {
			launch.Benchmarks = append(launch.Benchmarks, top)
		}
	}
	return &cursor{run: r, binary: binary, launch: launch}
}

// visitTogether keeps a process of each side alive, and walks them in step.
func (l *lane) visitTogether(ctx context.Context, rd *round, launch Launch, tasks []task) error {
	if len(tasks) == 0 {
		return nil
	}
	l.company.RLock()
	defer l.company.RUnlock()
	d := duet{lane: l, round: rd}
	launch.KeepPages = slices.ContainsFunc(tasks, func(t task) bool { return t.plan.method == SameCPU })
	for side := range d.cursors {
		d.cursors[side] = l.newCursor(rd.binaries[side], launch, tasks, side)
	}
	var work time.Duration
	for _, t := range tasks {
		work += t.cost(t.plan)
	}
	repeats := 1
	if !rd.hurried {
		repeats = repeatsFor(tasks[0].job.overhead, work)
	}

	// What no single case is charged for is shared by all.
	mark, all := l.busy, tasks
	defer func() {
		l.shared(d.close)
		rd.charge(all, l.busy-mark)
	}()
	for tasks = l.stillWanted(tasks); len(tasks) > 0; tasks = l.stillWanted(tasks) {
		i, side, err := d.meet(ctx, tasks)
		if err == nil {
			before := l.busy
			side, err = d.sample(tasks[i], repeats)
			rd.charge(tasks[i:i+1], l.busy-before)
			mark += l.busy - before
		}
		f := l.failure(err)
		switch {
		case err == nil:
			tasks = slices.Delete(tasks, i, i+1)
		case f == nil:
			return err
		default:
			l.shared(d.close)
			if i >= 0 {
				l.separate(tasks[i:i+1], side, "", f)
			} else {
				l.separate(tasks, side, f.Name, f)
			}
		}
	}
	return nil
}

// separate moves the cases at fault to processes that run one at a time. They
// worked alone, so they may need a port or a file to themselves.
func (r *run) separate(tasks []task, side int, name string, cause *Failure) {
	r.mu.Lock()
	defer r.mu.Unlock()
	first, _, _ := strings.Cut(cause.Message, "\n")
	for _, t := range tasks {
		if t.current() && within(t.sides[side].source, name) {
			t.sampled = false // until it has run alone, the failure may be real
			t.replan(t.planFor(InTurn, fmt.Sprintf("%s failed while another process was alive: %s", sideNames[side], first), 0))
		}
	}
}

// visitInTurn runs one side's process to its end before the other's starts.
func (l *lane) visitInTurn(ctx context.Context, rd *round, launch Launch, tasks []task) (err error) {
	if len(tasks) == 0 {
		return nil
	}
	l.company.Lock()
	defer l.company.Unlock()
	before := l.busy
	taken := map[*bench][2][]sample{}
	first := (tasks[0].turn + len(rd.pairs[tasks[0].bench])/pairsPerVisit(InTurn)) % 2
	l.exclusive(func() {
		// The second side runs even what the first has failed at: it may fail too.
		wanted := l.stillWanted(tasks)
		for _, side := range []int{first, 1 - first} {
			err = l.walkAlone(ctx, side, rd.binaries[side], launch, wanted, pairsPerVisit(InTurn), func(t task, samples []sample, f *Failure) {
				sides := taken[t.bench]
				sides[side] = samples
				if taken[t.bench] = sides; f != nil {
					l.mu.Lock()
					defer l.mu.Unlock()
					t.sides[side].fail(f)
					t.active = false
				}
			})
			if err != nil {
				return
			}
		}
	})
	for b, sides := range taken {
		for i := range min(len(sides[Base]), len(sides[Head])) {
			rd.pairs[b] = append(rd.pairs[b], pair{sides: [2]sample{sides[Base][i], sides[Head][i]}})
		}
	}
	rd.charge(tasks, l.busy-before)
	return err
}

// walkAlone takes samples of one side, and hands each task's over with its failure, if any.
func (r *run) walkAlone(ctx context.Context, side int, binary Binary, launch Launch, tasks []task, count int, deliver func(task, []sample, *Failure)) error {
	c := r.newCursor(binary, launch, tasks, side)
	defer c.close()
	for len(tasks) > 0 && r.left() > 0 {
		names := sources(tasks, side)
		name, err := c.seek(ctx, names)
		var samples []sample
		if err == nil {
			samples, err = c.takeAlone(tasks[slices.Index(names, name)], side, count)
		}
		f := r.failure(err)
		if f == nil && err != nil {
			return err
		}
		if f != nil && f.Gone {
			c.close()
		}
		tasks = slices.DeleteFunc(slices.Clone(tasks), func(t task) bool {
			source := t.sides[side].source
			over := source == name || name == "" && within(source, f.Name)
			if over {
				deliver(t, samples, f)
			}
			return over
		})
	}
	return nil
}
