package engine

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"
)

// A visitor takes one round of some cases, on a lane.
type visitor struct {
	suite  LoopSuite
	tasks  []*task
	layout uint32
	random *rand.Rand
	// apart says that one side's process must end before the other's starts.
	apart bool
	// processes is how many sets of them the round gets.
	processes int
	left      func() time.Duration

	// link is how long the layout took to make.
	link time.Duration
}

func (v *visitor) visit(ctx context.Context, lane Lane) error {
	for range v.processes {
		groups := [][]int{{Base, Head}}
		if first := v.tasks[0].first; v.apart {
			groups = [][]int{{first}, {1 - first}}
		}
		seed := v.random.Uint32()
		for _, sides := range groups {
			if err := v.walk(ctx, Visit{Lane: lane, Sides: sides, Layout: v.layout, Seed: seed}); err != nil {
				return err
			}
		}
		for _, t := range v.tasks {
			t.joinHalves()
			t.first = 1 - t.first
		}
	}
	return nil
}

// walk takes the samples of one set of processes.
func (v *visitor) walk(ctx context.Context, visit Visit) error {
	tasks := map[*Case]*task{}
	for _, t := range v.tasks {
		// The second side runs even what the first has failed at: it may fail too.
		canRun := func(side int) bool { return t.sizer.sides[side] != nil && t.failures[side] == nil }
		runs := slices.ContainsFunc(visit.Sides, canRun)
		if runs && t.objection == nil && (v.apart || t.failures == [2]*Failure{}) {
			tasks[t.Case] = t
			visit.Cases = append(visit.Cases, t.Case)
		}
	}
	if len(tasks) == 0 {
		return nil
	}
	visit.Linked = func(d time.Duration) { v.link += d }
	session, err := v.suite.Open(ctx, visit)
	if err != nil {
		return err
	}
	defer session.Close()
	for waiting := slices.Clone(visit.Cases); len(waiting) > 0 && v.left() > 0; {
		c, err := session.Next(ctx, waiting)
		over := []*Case{c}
		if err == nil {
			began := time.Now()
			s := sampler{task: tasks[c], session: session, sides: visit.Sides, random: v.random, left: v.left}
			err = s.take(ctx)
			s.spent += time.Since(began)
		}
		if f, ok := errors.AsType[*Failure](err); ok {
			visit.Refund(f.Lost)
			over = f.Cases
			for _, c := range over {
				tasks[c].failures[f.Side] = f
			}
		} else if err != nil {
			return err
		}
		waiting = slices.DeleteFunc(waiting, func(c *Case) bool { return slices.Contains(over, c) })
	}
	return nil
}
