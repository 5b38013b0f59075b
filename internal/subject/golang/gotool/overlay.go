package gotool

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// An Overlay gives the content that the go command is to see at some paths.
type Overlay map[string]string

// An Edit replaces a piece of source, which must occur exactly Count times.
type Edit struct {
	Old, New string
	Count    int
}

// Patch adds an edited copy of a file. It fails on a file that it does not
// know, such as one from a version of Go that has changed the piece.
func (o Overlay) Patch(path string, edits ...Edit) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	text := string(data)
	for _, e := range edits {
		if strings.Count(text, e.Old) != e.Count {
			return fmt.Errorf("%s is not as tare knows it", filepath.Base(path))
		}
		text = strings.ReplaceAll(text, e.Old, e.New)
	}
	o[path] = text
	return nil
}

// restoreNames puts the files' own names into a message of the compiler, which knows only those of their stand-ins.
func (o Overlay) restoreNames(message string) string {
	for path := range o {
		standIn := regexp.MustCompile(`(?m)^.*` + digest(path) + `\.go`)
		message = standIn.ReplaceAllLiteralString(message, "./"+filepath.Base(path))
	}
	return message
}

// flags writes the overlay into dir and returns the flags that apply it.
func (o Overlay) flags(dir string) ([]string, error) {
	if len(o) == 0 {
		return nil, nil
	}
	replace := map[string]string{}
	for path, text := range o {
		replace[path] = filepath.Join(dir, digest(path)+".go")
		if err := os.WriteFile(replace[path], []byte(text), 0o666); err != nil {
			return nil, err
		}
	}
	data, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "overlay.json")
	return []string{"-overlay=" + path}, os.WriteFile(path, data, 0o666)
}
