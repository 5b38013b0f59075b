package jacoco

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc64"
	"slices"

	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
)

// The blocks of an .exec file, and what its header holds.
const (
	headerBlock  = 0x01
	sessionBlock = 0x10
	classBlock   = 0x11
	execMagic    = "\xc0\xc0"
	execVersion  = "\x10\x07"
)

// An executed is a class of which some code ran.
type executed struct {
	id   uint64
	name string
}

type execReader struct {
	rest  []byte
	short bool
}

func (r *execReader) take(n uint64) []byte {
	if n > uint64(len(r.rest)) {
		r.rest, r.short = nil, true
		return make([]byte, 8)
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *execReader) text() string {
	return string(r.take(uint64(binary.BigEndian.Uint16(r.take(2)))))
}

// readExec lists the classes in what the agent wrote, each once. JVMs append to the file, so blocks may repeat.
func readExec(data []byte) (classes []executed, err error) {
	if len(data) == 0 {
		return nil, errors.New("the JVM ended before JaCoCo wrote its data")
	}
	r, seen := execReader{rest: data}, map[executed]bool{}
	for len(r.rest) > 0 {
		at, problem := len(data)-len(r.rest), ""
		switch kind := r.take(1)[0]; {
		case kind == headerBlock || at == 0:
			if magic, version := string(r.take(2)), string(r.take(2)); kind != headerBlock || magic != execMagic {
				problem = "it lacks the header"
			} else if version != execVersion {
				problem = fmt.Sprintf("its version is %x, not %x", version, execVersion)
			}
		case kind == sessionBlock:
			r.text()
			r.take(16)
		case kind == classBlock:
			class := executed{binary.BigEndian.Uint64(r.take(8)), classfile.DecodeText(r.text())}
			probes, size := binary.Uvarint(r.rest)
			if size < 0 || probes >= 1<<31 {
				problem = "a class has too many probes"
				break
			}
			r.rest, r.short = r.rest[size:], r.short || size == 0
			if slices.ContainsFunc(r.take((probes+7)/8), func(b byte) bool { return b != 0 }) && !seen[class] {
				classes, seen[class] = append(classes, class), true
			}
		default:
			problem = fmt.Sprintf("0x%02x is no kind of block", kind)
		}
		if r.short {
			problem = "it is cut short"
		}
		if problem != "" {
			return nil, fmt.Errorf("JaCoCo's data is %w at byte %d: %s", classfile.ErrDamaged, at, problem)
		}
	}
	return classes, nil
}

var crcTable = crc64.MakeTable(crc64.ISO)

// classID is how JaCoCo tells versions of a class apart: a CRC without Go's two inversions.
func classID(c *classfile.Class) uint64 {
	data := []byte(c.Data)
	if c.Major == 53 {
		data[7] = 52
	}
	return ^crc64.Update(^uint64(0), crcTable, data)
}
