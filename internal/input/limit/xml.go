package limit

import (
	"encoding/xml"
	"io"
)

// An XMLDecoder is an xml.Decoder that refuses a token past the limits before it has all of it in memory.
type XMLDecoder struct {
	decoder *xml.Decoder
	source  *tokenReader
	depth   int
}

// NewXMLDecoder reads from source no more than the tokens that are asked for.
func (t *Tally) NewXMLDecoder(source io.ByteReader) *XMLDecoder {
	reader := &tokenReader{source: source, tally: t}
	return &XMLDecoder{decoder: xml.NewDecoder(reader), source: reader}
}

// Token is that of xml.Decoder.
func (d *XMLDecoder) Token() (xml.Token, error) {
	d.source.startToken()
	token, err := d.decoder.Token()
	switch token.(type) {
	case xml.StartElement:
		d.depth++
		if err := d.source.tally.Check(Nesting, d.depth); err != nil {
			return nil, err
		}
	case xml.EndElement:
		d.depth--
	}
	return token, err
}

// A tokenReader counts the bytes of the token that is being decoded.
type tokenReader struct {
	source io.ByteReader
	tally  *Tally
	kind   Kind
	length int
	last   byte
}

func (r *tokenReader) startToken() {
	r.kind, r.length = String, 0
	// The decoder has found the end of a text by reading the next token's first byte.
	if r.last == '<' {
		r.length = 1
	}
}

func (r *tokenReader) ReadByte() (byte, error) {
	c, err := r.source.ReadByte()
	// "<!" opens a comment or CDATA, which are texts.
	if r.length == 1 && r.last == '<' && c != '!' {
		r.kind = Tag
	}
	r.length++
	r.last = c
	if r.length > r.tally.Left(r.kind) {
		return 0, r.tally.Refuse(r.kind)
	}
	return c, err
}

// Read is there for xml.NewDecoder's signature. The decoder uses ReadByte.
func (r *tokenReader) Read([]byte) (int, error) { return 0, io.ErrNoProgress }
