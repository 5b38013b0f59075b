package cli

// This file records how tare ab was called, so that a report can give the command that measures again.

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/sys/secret"
)

type commandLineKey struct{}

// withCommandLine keeps the words as they were typed. Once the flags have their defaults, those look alike.
func withCommandLine(ctx context.Context, args []string) context.Context {
	return context.WithValue(ctx, commandLineKey{}, args)
}

// incidentalFlags belong to one run on one machine, and not to what is measured.
var incidentalFlags = strings.Fields("format out full plots plot-format quiet seed shard costs cache-dir")

// recordArguments adds the typed arguments to an analysis, without what may be secret.
func recordArguments(cmd *cobra.Command, a *compare.Analysis) {
	args, _ := cmd.Context().Value(commandLineKey{}).([]string)
	if a.Run == nil || len(args) == 0 {
		return
	}
	a.Run.Arguments = publicArguments(cmd.Flags(), args[1:])
}

// publicArguments takes the words after the command's name, which must parse as its flags.
func publicArguments(declared *pflag.FlagSet, args []string) []string {
	typed := pflag.NewFlagSet("typed", pflag.ContinueOnError)
	typed.AddFlagSet(declared)
	named, sharded := declared.Changed("name"), declared.Changed("shard")
	var flags []string
	// This only lists the flags, and sets none again.
	err := typed.ParseAll(args, func(flag *pflag.Flag, value string) error {
		// A shard's gate is not that of the whole run.
		if slices.Contains(incidentalFlags, flag.Name) || sharded && flag.Name == "fail-on" {
			return nil
		}
		switch flag.NoOptDefVal {
		case "":
			flags = append(flags, "--"+flag.Name, publicValue(flag.Name, value, named))
		case value:
			flags = append(flags, "--"+flag.Name)
		default:
			flags = append(flags, "--"+flag.Name+"="+value)
		}
		return nil
	})
	if err != nil {
		return nil
	}
	words := slices.Concat(typed.Args(), flags)
	if dash := typed.ArgsLenAtDash(); dash >= 0 {
		words = slices.Concat(typed.Args()[:dash], flags, []string{"--"}, typed.Args()[dash:])
	}
	return blankWords(blankerOf(args).Anonymous(), words)
}

// publicValue leaves out what a side's label and a command's name keep out of a report.
func publicValue(flag, value string, commandsAreNamed bool) string {
	switch flag {
	case "env", "base-env", "head-env":
		return secret.ShownVariable(value)
	case "go-flags", "base-flags", "head-flags", "args":
		return secret.ShownFlags(value)
	case "jmh", "cmake-args", "cargo-args":
		if strings.Contains(value, "=") {
			return secret.Blank
		}
	case "cmd", "base-cmd", "head-cmd":
		if commandsAreNamed {
			return secret.Blank
		}
	}
	return value
}

// blankWords also finds a secret that only the word before it gives away, as in "-password" and "hunter22".
func blankWords(blanker *secret.Blanker, words []string) []string {
	blanked := make([]string, len(words))
	for i, word := range words {
		blanked[i] = blanker.Text(word)
		if i > 0 && blanker.Text(words[i-1]+" "+word) != blanker.Text(words[i-1])+" "+blanked[i] {
			blanked[i] = secret.Blank
		}
	}
	return blanked
}
