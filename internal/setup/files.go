package setup

// This file decides which files are written, and writes them.

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/tare-bench/tare/internal/sys/atomicfile"
	"github.com/tare-bench/tare/internal/sys/workspace"
)

// A File is one that the check needs.
type File struct {
	// Path is from the repository's root, with slashes.
	Path string
	// Content is what init makes, even if the file is Kept.
	Content string
	Action  Action
}

// An Action is what happens to a file. In a dry run, it is what would.
type Action string

// The actions.
const (
	Created  Action = "created"
	Replaced Action = "replaced"
	// Unchanged is a file that has this content already, and Kept one that has another.
	Unchanged Action = "unchanged"
	Kept      Action = "kept"
)

func (a Action) writes() bool { return a == Created || a == Replaced }

func (p *project) inCheckout(rel string) string { return filepath.Join(p.Root, rel) }

// exists is true of a link that leads nowhere too.
func (p *project) exists(rel string) bool {
	_, err := os.Lstat(p.inCheckout(rel))
	return err == nil
}

// existing returns the text of a file of the checkout's, whichever line endings git has given it.
func (p *project) existing(rel string) []byte {
	return withLineFeeds(workspace.ReadText(p.inCheckout(rel)))
}

func withLineFeeds(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }

func (p *project) addFile(rel, content string) Action {
	action := Kept
	switch {
	case !p.exists(rel):
		action = Created
	case string(p.existing(rel)) == content:
		action = Unchanged
	case p.Force:
		action = Replaced
	}
	p.Files = append(p.Files, File{Path: rel, Content: content, Action: action})
	return action
}

// actionOn returns what happens to one of the files, or "".
func (p *project) actionOn(rel string) Action {
	for _, file := range p.Files {
		if file.Path == rel {
			return file.Action
		}
	}
	return ""
}

// write checks all paths first, so that it seldom leaves half of a setup.
func (p *project) write() error {
	var wanted []File
	for _, file := range p.Files {
		if !file.Action.writes() {
			continue
		}
		if err := atomicfile.Check(p.inCheckout(file.Path)); err != nil {
			return err
		}
		wanted = append(wanted, file)
	}
	for _, file := range wanted {
		if err := atomicfile.Write(p.inCheckout(file.Path), []byte(file.Content)); err != nil {
			return err
		}
	}
	return nil
}
