package cli

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const referencePage = "../../docs/reference/commands.md"

var updateReference = flag.Bool("update-reference", false, "rewrite "+referencePage)

func TestDocsReference(t *testing.T) {
	want := reference(rootCommand())
	if *updateReference {
		if err := os.WriteFile(referencePage, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	page, err := os.ReadFile(referencePage)
	if err != nil {
		t.Fatal(err)
	}
	// git may have checked the page out with Windows' line endings.
	if strings.ReplaceAll(string(page), "\r\n", "\n") != want {
		t.Error("the help has changed, but its page has not; run: go generate ./internal/cli")
	}
}

// reference is the help of all commands as one page of Markdown.
func reference(root *cobra.Command) string {
	commands := commandsBelow(root)
	var page strings.Builder
	page.WriteString("<!-- Generated from the commands' help by `go generate ./internal/cli`. Do not edit. -->\n\n")
	page.WriteString("# Commands and flags\n\n")
	page.WriteString("`tare COMMAND --help` prints the same. Most flags are also [settings](settings.md).\n\n")
	page.WriteString("| Command | Does |\n|---|---|\n")
	for _, cmd := range commands {
		anchor := strings.ReplaceAll(cmd.CommandPath(), " ", "-")
		fmt.Fprintf(&page, "| [`%s`](#%s) | %s |\n", cmd.CommandPath(), anchor, tableCell(cmd.Short))
	}
	for _, cmd := range commands {
		writeCommand(&page, cmd)
	}
	return page.String()
}

func commandsBelow(parent *cobra.Command) []*cobra.Command {
	var commands []*cobra.Command
	for _, cmd := range parent.Commands() {
		if cmd.Runnable() && !cmd.HasSubCommands() {
			commands = append(commands, cmd)
		}
		commands = append(commands, commandsBelow(cmd)...)
	}
	return commands
}

func writeCommand(page *strings.Builder, cmd *cobra.Command) {
	fmt.Fprintf(page, "\n## %s\n\n```text\n%s\n", cmd.CommandPath(), cmd.UseLine())
	if cmd.Long != "" {
		fmt.Fprintf(page, "\n%s\n", strings.TrimSpace(cmd.Long))
	}
	if cmd.HasExample() {
		fmt.Fprintf(page, "\nExamples:\n%s\n", strings.TrimRight(cmd.Example, "\n"))
	}
	page.WriteString("```\n")
	if !cmd.HasAvailableLocalFlags() {
		return
	}
	page.WriteString("\n| Flag | Means |\n|---|---|\n")
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		if f.Hidden {
			return
		}
		// The library's own line has the value's name and the default just as the help shows them.
		var alone pflag.FlagSet
		alone.AddFlag(f)
		spelling, meaning, _ := strings.Cut(strings.TrimSpace(alone.FlagUsages()), "  ")
		fmt.Fprintf(page, "| `%s` | %s |\n", strings.ReplaceAll(spelling, "|", `\|`), tableCell(meaning))
	})
}

var markup = strings.NewReplacer(`\`, `\\`, "|", `\|`, "*", `\*`, "<", `\<`, "[", `\[`, "$", `\$`)

func tableCell(text string) string { return markup.Replace(strings.Join(strings.Fields(text), " ")) }
