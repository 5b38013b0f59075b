package classfile_test

import (
	"encoding/binary"
	"strings"
)

func u2(values ...int) string {
	var data []byte
	for _, v := range values {
		data = binary.BigEndian.AppendUint16(data, uint16(v))
	}
	return string(data)
}

func u4(values ...int) (data string) {
	for _, v := range values {
		data += u2(v>>16, v)
	}
	return data
}

func utf(text string) string { return "\x01" + u2(len(text)) + text }

func attribute(name int, data string) string { return u2(name) + u4(len(data)) + data }

// The indexes of a sketch's pool.
const (
	nameText = 1 + iota
	thisClass
	methodType
	codeText
	annotationsText
	bootstrapsText
	nameAndType
	methodRef
	handle
	seven
	// extra is the first of a sketch's own constants.
	extra
)

// A sketch is a class with one method, for what javac will not write.
type sketch struct {
	name, code                      string
	constants, handlers, attributes []string
}

func counted(items []string) string { return u2(len(items)) + strings.Join(items, "") }

func (s sketch) bytes() string {
	if s.name == "" {
		s.name = "A"
	}
	if s.code == "" {
		s.code = "\xB1"
	}
	pool := append([]string{
		utf(s.name), "\x07" + u2(nameText), utf("()V"), utf("Code"), utf("RuntimeVisibleAnnotations"), utf("BootstrapMethods"),
		"\x0C" + u2(nameText, methodType), "\x0A" + u2(thisClass, nameAndType), "\x0F\x06" + u2(methodRef), "\x03" + u4(7),
	}, s.constants...)
	code := attribute(codeText, u2(1, 1)+u4(len(s.code))+s.code+counted(s.handlers)+u2(0))
	return "\xCA\xFE\xBA\xBE" + u2(0, 69, len(pool)+1) + strings.Join(pool, "") + u2(1, thisClass, 0, 0, 0) +
		u2(1, 9, nameText, methodType, 1) + code + counted(s.attributes)
}

func annotated(value string) string {
	return attribute(annotationsText, u2(1, nameText, 1, nameText)+value)
}

// rich has a dynamic call, a handler, an annotation, and the instructions that javac seldom or never writes.
var rich = sketch{
	code: "\xBA" + u2(extra, 0) + "\xC8" + u4(5) + "\xC9" + u4(-5) + "\xC4\xA9" + u2(300) + "\xAA" + u4(-19, 1, 1, -14) +
		"\xAB\x00\x00\x00" + u4(-36, 1, -9, -31) + "\x12\x0A\xB1",
	constants:  []string{"\x12" + u2(0, nameAndType)},
	handlers:   []string{u2(0, 5, 10, thisClass)},
	attributes: []string{attribute(bootstrapsText, u2(1, handle, 1, seven)), annotated("[" + u2(1) + "I" + u2(seven))},
}
