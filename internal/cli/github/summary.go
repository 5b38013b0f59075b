package github

import (
	"errors"
	"fmt"
	"os"
)

// summaryLimit is the most that one step may write. Of a larger file GitHub shows nothing.
const summaryLimit = 1 << 20

// AppendSummary adds to a step's job summary. text is told how many bytes are
// left, and returns nothing if they are too few.
func AppendSummary(path string, text func(limit int) string) (err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	gap := ""
	if info.Size() > 0 {
		gap = "\n\n"
	}
	addition := text(summaryLimit - int(info.Size()) - len(gap))
	if addition == "" {
		return fmt.Errorf("%s is too near GitHub's limit of 1 MiB; run tare in a step of its own", path)
	}
	_, err = file.WriteString(gap + addition)
	return err
}
