package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/input/settings"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/internal/sys/secret"
)

// sideFlags are those of tare ab that tare explain needs to build and run the same two sides.
var sideFlags = []string{
	"vs", "tags", "go-flags", "env", "prepare", "share", "timeout", "args",
	"base-go", "base-tags", "base-flags", "base-env", "head-go", "head-tags", "head-flags", "head-env",
}

// repeatedFlags writes out the side flags that were typed. The settings speak for themselves.
func repeatedFlags(cmd *cobra.Command, args []string) (words []string) {
	add := func(name, value string) { words = append(words, "--"+name+"="+value) }
	for _, name := range given(cmd.Flags(), sideFlags...) {
		switch value := cmd.Flags().Lookup(name).Value.(type) {
		case *wordsValue:
			add(name, joinWords(*value))
		case pflag.SliceValue:
			for _, item := range value.GetSlice() {
				// As in a side's label, most variables are not shown.
				if key, _, _ := strings.Cut(item, "="); strings.HasSuffix(name, "env") && !secret.Public(key) {
					item = key + "=" + secret.Blank
				}
				add(name, item)
			}
		default:
			add(name, value.String())
		}
	}
	if dash := cmd.ArgsLenAtDash(); dash >= 0 && len(args) > dash {
		add("args", joinWords(args[dash:]))
	}
	return words
}

// joinWords is the reverse of a wordsValue. What the linker is told to put into variables is left out.
func joinWords(words []string) string {
	var quoted []string
	for _, word := range words {
		if before, _, found := strings.Cut(word, "-X"); found {
			word = before + "-X" + secret.Blank
		}
		if strings.ContainsAny(word, " \t\n'\"") || word == "" {
			word = settings.Quote(word)
		}
		quoted = append(quoted, word)
	}
	return strings.Join(quoted, " ")
}

// noteArguments lets a worse verdict print its tare explain command.
func noteArguments(a *compare.Analysis, opts tare.ABOptions, flags []string) {
	var revisions []string
	if len(opts.Versus) == 0 {
		revisions = append(revisions, fmt.Sprintf("%.12s", a.Base.Provenance["commit"]))
	}
	if a.Head.Provenance["source"] == "" {
		revisions = append(revisions, fmt.Sprintf("%.12s", a.Head.Provenance["commit"]))
	}
	// In quotes, $NAME would be taken as it stands, and tare explain would measure something else.
	blanker := secret.Inherited(slices.Concat(opts.Build.Env, opts.Base.Build.Env, opts.Head.Build.Env)...).Anonymous()
	words := revisions
	for _, flag := range flags {
		name, value, _ := strings.Cut(flag, "=")
		words = append(words, name+"="+blanker.Text(value))
	}
	a.Head.Provenance[render.ArgumentsKey] = render.ShellLine(words...)
}

// refuseBlanks stops a printed command that would measure something else than tare ab did.
func refuseBlanks(cmd *cobra.Command) error {
	for _, name := range given(cmd.Flags(), sideFlags...) {
		if strings.Contains(cmd.Flags().Lookup(name).Value.String(), secret.Blank) {
			return fmt.Errorf("--%s has %q where tare ab left out a value that may be secret; put the value back", name, secret.Blank)
		}
	}
	return nil
}
