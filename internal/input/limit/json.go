package limit

import "bytes"

// CheckJSON refuses a document that encoding/json could not decode within the
// limits. That package has no bound of its own, and makes a whole struct of
// every item of a list, even of "{}" or "0". itemSize gives the bytes that an
// item takes in the list with a key, where depth is 1 for a member of the
// document itself. Faults of syntax are left to the decoder.
func (t *Tally) CheckJSON(data []byte, itemSize func(key []byte, depth int) int) error {
	// A member may be an entry of a map, though most are fields of a struct.
	const memberSize = 24
	type level struct {
		isObject       bool
		size, elements int
	}
	var open []level
	var key []byte
	memory := 0
	for i := 0; i < len(data); i++ {
		switch c := data[i]; c {
		case '"':
			end := closingQuote(data, i)
			key, i = data[i+1:end], end
			if err := t.Check(String, len(key)); err != nil {
				return err
			}
			continue
		case '{':
			open = append(open, level{isObject: true, size: memberSize})
		case '[':
			open = append(open, level{size: itemSize(key, len(open))})
		case '}', ']':
			open = open[:max(0, len(open)-1)]
			continue
		case ',':
		default:
			continue
		}
		if len(open) == 0 {
			continue
		}
		// An element follows each opening bracket and each comma.
		inner := &open[len(open)-1]
		inner.elements++
		memory += inner.size
		switch {
		case len(open) > t.Left(Nesting):
			return t.Refuse(Nesting)
		case inner.isObject && inner.elements > t.Left(Keys):
			return t.Refuse(Keys)
		// The list being read counts twice more, since its slice grows by copying.
		case memory+2*inner.elements*inner.size > t.Left(Memory):
			return t.Refuse(Memory)
		}
	}
	return nil
}

// closingQuote returns the end of the string that opens at start, or else of the data.
func closingQuote(data []byte, start int) int {
	for at := start + 1; ; at++ {
		next := bytes.IndexByte(data[at:], '"')
		if next < 0 {
			return len(data)
		}
		at += next
		backslashes := 0
		for data[at-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return at
		}
	}
}
