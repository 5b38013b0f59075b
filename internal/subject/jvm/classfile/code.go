package classfile

import "iter"

// Code is a method's body.
type Code struct {
	MaxStack, MaxLocals int
	Bytes               string
	Handlers            []Handler
	// Lines are in the file's order.
	Lines []Line
}

// A Handler catches what is thrown from Start up to End. Type is "" if it catches all.
type Handler struct {
	Start, End, Target int
	Type               string
}

// A Line says at which instruction a line of source begins.
type Line struct{ PC, Number int }

// An Op is an opcode. Those that tare has no need to name are left as numbers.
type Op uint8

// The opcodes.
const (
	AConstNull      Op = 1
	BIPush          Op = 16
	SIPush          Op = 17
	Ldc             Op = 18
	ldcW            Op = 19
	ldc2W           Op = 20
	ILoad           Op = 21
	ALoad           Op = 25
	iLoad0          Op = 26
	aLoad3          Op = 45
	AALoad          Op = 50
	IStore          Op = 54
	AStore          Op = 58
	iStore0         Op = 59
	aStore3         Op = 78
	AAStore         Op = 83
	Pop             Op = 87
	Dup             Op = 89
	Dup2X2          Op = 94
	Swap            Op = 95
	IInc            Op = 132
	IfEq            Op = 153
	Goto            Op = 167
	Jsr             Op = 168
	Ret             Op = 169
	TableSwitch     Op = 170
	LookupSwitch    Op = 171
	AReturn         Op = 176
	Return          Op = 177
	GetStatic       Op = 178
	PutStatic       Op = 179
	GetField        Op = 180
	PutField        Op = 181
	InvokeVirtual   Op = 182
	InvokeSpecial   Op = 183
	InvokeStatic    Op = 184
	InvokeInterface Op = 185
	InvokeDynamic   Op = 186
	New             Op = 187
	NewArray        Op = 188
	ANewArray       Op = 189
	AThrow          Op = 191
	CheckCast       Op = 192
	InstanceOf      Op = 193
	wide            Op = 196
	MultiANewArray  Op = 197
	IfNull          Op = 198
	IfNonNull       Op = 199
	gotoW           Op = 200
	jsrW            Op = 201
)

// An Instruction is in its plain form: aload_0, wide, ldc_w, ldc2_w, goto_w and jsr_w do not occur.
type Instruction struct {
	PC int
	Op Op
	// Index is that of a constant, or 0.
	Index uint16
	// Local is the variable of a load, a store, iinc or ret.
	Local int
	// Value is what is pushed or added, a new array's type, or its dimensions.
	Value int
	// Target is where a jump goes, or a switch by default. It is -1 for other instructions.
	Target int
	Cases  []Case
}

// A Case is one way out of a switch.
type Case struct{ Key, Target int }

// FallsThrough reports whether the next instruction can follow.
func (in Instruction) FallsThrough() bool {
	return in.Op != Goto && in.Op != AThrow && (in.Op < Ret || in.Op > Return)
}

// Instructions decodes the body. A nil Code has none.
func (c *Code) Instructions() iter.Seq[Instruction] {
	return func(yield func(Instruction) bool) {
		if c == nil {
			return
		}
		p := parser{rest: c.Bytes}
		for p.rest != "" && yield(p.instruction(len(c.Bytes)-len(p.rest))) {
		}
	}
}

func (p *parser) s4() int { return int(int32(p.u4())) }

func (p *parser) instruction(pc int) Instruction {
	in := Instruction{PC: pc, Op: Op(p.u1()), Target: -1}
	switch op := in.Op; {
	case op == BIPush:
		in.Value = int(int8(p.u1()))
	case op == SIPush:
		in.Value = int(int16(p.u2()))
	case op == NewArray:
		in.Value = int(p.u1())
	case op == Ldc:
		in.Index = uint16(p.u1())
	case op == ldcW, op == ldc2W:
		in.Op, in.Index = Ldc, p.u2()
	case op.takesLocal():
		in.Local = int(p.u1())
	case op >= iLoad0 && op <= aLoad3:
		in.Op, in.Local = ILoad+(op-iLoad0)/4, int(op-iLoad0)%4
	case op >= iStore0 && op <= aStore3:
		in.Op, in.Local = IStore+(op-iStore0)/4, int(op-iStore0)%4
	case op == IInc:
		in.Local, in.Value = int(p.u1()), int(int8(p.u1()))
	case op == wide:
		if in.Op, in.Local = Op(p.u1()), int(p.u2()); in.Op == IInc {
			in.Value = int(int16(p.u2()))
		} else if !in.Op.takesLocal() {
			fail("opcode %d cannot be wide", in.Op)
		}
	case op >= IfEq && op <= Jsr, op == IfNull, op == IfNonNull:
		in.Target = target(pc, int(int16(p.u2())))
	case op == gotoW, op == jsrW:
		in.Op, in.Target = Goto+op-gotoW, target(pc, p.s4())
	case op == TableSwitch, op == LookupSwitch:
		p.cases(&in)
	case op >= GetStatic && op <= New, op == ANewArray, op == CheckCast, op == InstanceOf:
		if in.Index = p.u2(); op == InvokeInterface || op == InvokeDynamic {
			p.take(2)
		}
	case op == MultiANewArray:
		in.Index, in.Value = p.u2(), int(p.u1())
	case op > jsrW:
		fail("opcode %d is unknown", op)
	}
	return in
}

func (op Op) takesLocal() bool {
	return op >= ILoad && op <= ALoad || op >= IStore && op <= AStore || op == Ret
}

func target(pc, offset int) int {
	if pc+offset < 0 {
		fail("a jump leads out of its method")
	}
	return pc + offset
}

func (p *parser) cases(in *Instruction) {
	p.take(3 - in.PC%4)
	in.Target = target(in.PC, p.s4())
	if in.Op == LookupSwitch {
		for range p.s4() {
			in.Cases = append(in.Cases, Case{p.s4(), target(in.PC, p.s4())})
		}
		return
	}
	for key, high := p.s4(), p.s4(); key <= high; key++ {
		in.Cases = append(in.Cases, Case{key, target(in.PC, p.s4())})
	}
}

func (p *parser) code() *Code {
	c := &Code{MaxStack: int(p.u2()), MaxLocals: int(p.u2()), Bytes: p.take(int(p.u4()))}
	if len(c.Bytes) == 0 || len(c.Bytes) > 0xFFFF {
		fail("a method has %d bytes of code", len(c.Bytes))
	}
	c.Handlers = list(p, 8, func() Handler {
		h := Handler{Start: int(p.u2()), End: int(p.u2()), Target: int(p.u2())}
		if i := p.u2(); i != 0 {
			h.Type = p.expect(i, ClassRef).Text
		}
		return h
	})
	// The other attributes of code are for debuggers and the verifier.
	p.attributes(nil, func(name string) bool {
		if name == "LineNumberTable" {
			c.Lines = append(c.Lines, list(p, 4, func() Line { return Line{int(p.u2()), int(p.u2())} })...)
		}
		return true
	})
	p.checkCode(c)
	return c
}

func (c *Class) checkCode(code *Code) {
	starts := make([]bool, len(code.Bytes))
	var targets []int
	for in := range code.Instructions() {
		if starts[in.PC] = true; in.Target >= 0 {
			targets = append(targets, in.Target)
		}
		for _, k := range in.Cases {
			targets = append(targets, k.Target)
		}
		switch in.Op {
		case Ldc:
			c.check(in.Index, loadable...)
		case GetStatic, PutStatic, GetField, PutField:
			c.check(in.Index, FieldRef)
		case InvokeVirtual, InvokeSpecial, InvokeStatic, InvokeInterface:
			c.check(in.Index, MethodRef, InterfaceMethodRef)
		case InvokeDynamic:
			c.check(in.Index, DynamicCall)
		case New, ANewArray, CheckCast, InstanceOf, MultiANewArray:
			c.check(in.Index, ClassRef)
		}
	}
	for _, h := range code.Handlers {
		if targets = append(targets, h.Start, h.Target); h.End != len(starts) {
			targets = append(targets, h.End)
		}
	}
	for _, pc := range targets {
		if pc >= len(starts) || !starts[pc] {
			fail("a jump or a handler leads to %d, where no instruction begins", pc)
		}
	}
}
