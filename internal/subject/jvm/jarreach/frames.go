package jarreach

import (
	"cmp"
	"slices"

	cf "github.com/tare-bench/tare/internal/subject/jvm/classfile"
)

// mostMerges bounds the work on one method. A larger one is blurred.
const mostMerges = 1 << 22

// blur translates code without following its stack, so that any value may go anywhere in the method.
func (b *builder) blur(code *cf.Code) {
	m := machine{builder: b, blurred: b.fresh()}
	m.push(b.parameters()...)
	for _, h := range code.Handlers {
		m.push(b.caught(h))
	}
	for in := range code.Instructions() {
		m.step(in)
	}
}

func (b *builder) caught(h cf.Handler) variable {
	return b.emit(comesBack, b.mention(b.class(cmp.Or(h.Type, "java/lang/Throwable"))), b.fresh())
}

// A tracer visits each block once. Where paths meet, each slot gets a variable that merges theirs.
type tracer struct {
	machine
	code            *cf.Code
	leaders, stored bits
	entries         map[int]*frame
	pending         []int
	work            int
}

// follow translates code exactly. It fails on subroutines, and on code that misuses its stack.
func (b *builder) follow(code *cf.Code) bool {
	t := tracer{machine: machine{builder: b, blurred: none}, code: code, entries: map[int]*frame{}}
	instructions := slices.Collect(code.Instructions())
	for _, in := range instructions {
		if in.Op == cf.Jsr || in.Op == cf.Ret {
			return false
		} else if in.Op == cf.AStore {
			t.stored.add(in.Local)
		} else if in.Target >= 0 {
			t.leaders.add(in.Target)
		}
		for _, c := range in.Cases {
			t.leaders.add(c.Target)
		}
	}
	for _, h := range code.Handlers {
		t.leaders.add(h.Start)
		t.leaders.add(h.Target)
	}
	t.locals = b.parameters()
	for i, param := range slices.Backward(b.method.params) {
		if slots(param) == 2 {
			t.locals = slices.Insert(t.locals, b.method.arity()-len(b.method.params)+i+1, none)
		}
	}
	t.locals = append(t.locals, slices.Repeat([]variable{none}, max(0, code.MaxLocals-len(t.locals)))...)
	t.jump(0, nil)
	for i := 0; i < len(t.pending) && !t.invalid; i++ {
		start, _ := slices.BinarySearchFunc(instructions, t.pending[i], func(in cf.Instruction, pc int) int { return in.PC - pc })
		t.block(instructions[start:])
	}
	return !t.invalid
}

func (t *tracer) block(instructions []cf.Instruction) {
	entry := t.entries[instructions[0].PC]
	t.frame, t.previous = frame{slices.Clone(entry.locals), slices.Clone(entry.stack)}, 0
	for i, in := range instructions {
		if i > 0 && t.leaders.has(in.PC) {
			t.jump(in.PC, t.stack)
			return
		}
		if i == 0 || instructions[i-1].Op == cf.AStore {
			for _, h := range t.code.Handlers {
				if t.work++; h.Start <= in.PC && in.PC < h.End {
					t.jump(h.Target, []variable{t.caught(h)})
				}
			}
		}
		if t.step(in); in.Target >= 0 {
			t.jump(in.Target, t.stack)
		}
		for _, c := range in.Cases {
			t.jump(c.Target, t.stack)
		}
		if !in.FallsThrough() || t.invalid {
			return
		}
	}
}

func (t *tracer) jump(pc int, stack []variable) {
	entry := t.entries[pc]
	if t.work += len(t.locals) + len(stack); t.work > mostMerges || entry != nil && len(entry.stack) != len(stack) {
		t.invalid = true
		return
	}
	if entry == nil {
		entry = &frame{slices.Clone(t.locals), make([]variable, len(stack))}
		for i := range entry.locals {
			if t.stored.has(i) {
				entry.locals[i] = t.fresh()
			}
		}
		for i := range stack {
			entry.stack[i] = t.fresh()
		}
		t.entries[pc], t.pending = entry, append(t.pending, pc)
	}
	for i, v := range t.locals {
		t.merge(entry.locals[i], v)
	}
	for i, v := range stack {
		t.merge(entry.stack[i], v)
	}
}

func (m *machine) merge(into, v variable) {
	if v != into && v != none {
		m.inputs[into] = append(m.inputs[into], v)
	}
}
