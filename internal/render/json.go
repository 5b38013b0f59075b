package render

import (
	"bytes"
	"encoding/json"
	"regexp"
)

// A line break cannot occur inside a JSON string, so this matches only real objects.
var sampleObject = regexp.MustCompile(`\{\n *"value": [^{}"]*(?:"\w+": [^{}"]*)*\}`)

// JSON indents a document, but keeps each sample on one line.
func JSON(document any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	if err := encoder.Encode(document); err != nil {
		return nil, err
	}
	return sampleObject.ReplaceAllFunc(out.Bytes(), func(object []byte) []byte {
		return bytes.Join(bytes.Fields(object), nil)
	}), nil
}
