package render

import (
	"bytes"
	"encoding/json"
	"io"
)

// WriteJSON writes the page's data case by case. As one text, that of a large
// comparison would take more memory than all the rest.
func (r htmlReport) WriteJSON(w io.Writer) error {
	cases := r.Cases
	r.Cases = []*htmlCase{}
	head, err := json.Marshal(r)
	if err != nil {
		return err
	}
	// The cases are the last member.
	const end = "]}"
	if _, err := w.Write(bytes.TrimSuffix(head, []byte(end))); err != nil {
		return err
	}
	for i, c := range cases {
		text, err := json.Marshal(c)
		if err != nil {
			return err
		}
		if i < len(cases)-1 {
			text = append(text, ',')
		}
		if _, err := w.Write(text); err != nil {
			return err
		}
	}
	_, err = io.WriteString(w, end)
	return err
}
