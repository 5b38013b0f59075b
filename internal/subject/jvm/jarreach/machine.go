package jarreach

import (
	"slices"

	cf "github.com/tare-bench/tare/internal/subject/jvm/classfile"
)

const iconst0 cf.Op = 3

// growth has, for the opcodes that move no reference, how many slots the stack gains, plus 4.
const growth = "" +
	"4455555556" + "6555665544" + "4565644444" + "4444444444" + "4444443434" + // 0 to 49
	"4333323244" + "4444444444" + "4444444441" + "0104111324" + "4444443232" + // 50 to 99
	"3232323232" + "3232324444" + "3333333232" + "3245453344" + "5534344413" + // 100 to 149
	"3113333332" + "2222222444" + "3344444444" + "4444444444" + "4444334433" // 150 to 199

// A frame has a variable for each slot. Those of primitives hold leftovers, which valid code never reads.
type frame struct{ locals, stack []variable }

// A machine runs instructions on variables.
type machine struct {
	*builder
	frame
	// blurred is the one variable that stands for all slots, or none.
	blurred variable
	invalid bool
	// previous is the last instruction, if it is the only way to this one.
	previous cf.Op
}

func slots(descriptor string) int {
	switch descriptor {
	case "V":
		return 0
	case "J", "D":
		return 2
	}
	return 1
}

func (m *machine) push(values ...variable) {
	if m.blurred == none {
		m.stack = append(m.stack, values...)
		return
	}
	for _, v := range values {
		m.merge(m.blurred, v)
	}
}

// pop removes slots, and returns the lowest.
func (m *machine) pop(n int) variable {
	if m.blurred != none || n == 0 {
		return m.blurred
	} else if n > len(m.stack) {
		m.invalid = true
		return none
	}
	v := m.stack[len(m.stack)-n]
	m.stack = m.stack[:len(m.stack)-n]
	return v
}

func (m *machine) pushAs(descriptor string, v variable) {
	for range slots(descriptor) {
		m.push(v)
	}
}

// arguments pops those of a call. Primitives become none.
func (m *machine) arguments(s *signature, receivers int) []variable {
	args := make([]variable, receivers+len(s.params))
	for i, param := range slices.Backward(s.params) {
		if args[receivers+i] = m.pop(slots(param)); !isReference(param) {
			args[receivers+i] = none
		}
	}
	if receivers > 0 {
		args[0] = m.pop(1)
	}
	return args
}

func (m *machine) step(in cf.Instruction) {
	k := m.file.Constant(in.Index)
	switch op := in.Op; op {
	case cf.AConstNull:
		m.push(none)
	case cf.Ldc:
		if k.Tag == cf.Long || k.Tag == cf.Double {
			k.Descriptor = "J"
		} else if k.Tag != cf.Dynamic {
			k.Descriptor = "I"
		}
		m.pushAs(k.Descriptor, m.constant(in.Index))
	case cf.AALoad:
		m.push(m.emit(loads, nil, m.fresh(), m.pop(2)))
	case cf.AAStore:
		value := m.pop(1)
		m.emit(stores, nil, none, m.pop(2), value)
	case cf.AReturn:
		m.returns(m.pop(1))
	case cf.AThrow:
		m.emit(escapes, nil, none, m.pop(1))
	case cf.GetStatic, cf.GetField:
		m.pop(int(op-cf.GetStatic) / 2)
		m.pushAs(k.Descriptor, m.access(op, k.Ref, none))
	case cf.PutStatic, cf.PutField:
		m.access(op, k.Ref, m.pop(slots(k.Descriptor)))
		m.pop(int(op-cf.PutStatic) / 2)
	case cf.InvokeVirtual, cf.InvokeSpecial, cf.InvokeInterface, cf.InvokeStatic:
		s := m.signature(k.Name, k.Descriptor)
		m.pushAs(s.result, m.call(op, k.Ref, m.arguments(s, receiverCount(op))...))
	case cf.InvokeDynamic:
		s := m.signature(k.Name, k.Descriptor)
		m.pushAs(s.result, m.dynamicCall(in.Index, s, m.arguments(s, 0)))
	case cf.New:
		m.push(m.allocate(k.Text))
	case cf.NewArray:
		m.pop(1)
		m.push(m.foreignValue())
	case cf.ANewArray:
		if m.pop(1); !m.class(k.Text).isArray() {
			k.Text = "L" + k.Text + ";"
		}
		array := m.newArray("["+k.Text, 1)
		if m.push(array); m.previous == iconst0 {
			m.constants[array] = noArguments{}
		}
	case cf.MultiANewArray:
		m.pop(in.Value)
		m.push(m.newArray(k.Text, in.Value))
	case cf.CheckCast:
		m.push(m.emit(moves, m.mention(m.class(k.Text)), m.fresh(), m.pop(1)))
	case cf.InstanceOf:
		m.mention(m.class(k.Text))
	default:
		if m.blurred == none {
			m.shuffle(in)
		}
	}
	if m.blurred == none {
		m.previous = in.Op
	}
}

func receiverCount(op cf.Op) int {
	if op == cf.InvokeStatic {
		return 0
	}
	return 1
}

// shuffle runs an instruction that touches only the frame.
func (m *machine) shuffle(in cf.Instruction) {
	top := len(m.stack)
	switch op := in.Op; {
	case in.Local >= len(m.locals) && (op == cf.ALoad || op == cf.AStore):
		m.invalid = true
	case op == cf.ALoad:
		m.push(m.locals[in.Local])
	case op == cf.AStore:
		m.locals[in.Local] = m.pop(1)
	case op == cf.Swap:
		m.push(m.pop(1), m.pop(1))
	case op >= cf.Dup && op <= cf.Dup2X2:
		copied, skipped := int(op-cf.Dup)/3+1, int(op-cf.Dup)%3
		if m.invalid = m.invalid || copied+skipped > top; !m.invalid {
			m.stack = slices.Insert(m.stack, top-copied-skipped, slices.Clone(m.stack[top-copied:])...)
		}
	case growth[op] < '4':
		m.pop(int('4' - growth[op]))
	default:
		for range growth[op] - '4' {
			m.push(none)
		}
	}
}
