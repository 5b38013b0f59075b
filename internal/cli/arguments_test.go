package cli

import (
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/input/settings"
	"github.com/tare-bench/tare/internal/sys/cmdline"
)

func TestRecordedArgumentsMeasureTheSameAndKeepSecrets(t *testing.T) {
	t.Setenv("API_TOKEN", "q8Zk3vLm0PaX")
	for typed, want := range map[string]string{
		"": "",
		"--bench=A/b v1 -q --all HEAD --out a.json": "v1 HEAD --bench A/b --all",
		"--shard 1/2 --fail-on none --budget 1m":    "--budget 1m",
		"--fail-on worse --isolate=false":           "--fail-on worse --isolate=false",
		"main --pkg ./a -- -size 3":                 "main --pkg ./a -- -size 3",
		"--env GOGC=50 --head-env HOST=inner":       "--env GOGC=50 --head-env 'HOST=…'",
		"--go-flags '-ldflags=-X=a.b=c'":            "--go-flags '-ldflags=-X…'",
		"--cmd 'app plain'":                         "--cmd 'app plain'",
		"--cmd 'app hidden' --name app":             "--cmd '…' --name app",
		"--prepare 'get q8Zk3vLm0PaX'":              "--prepare 'get …'",
		"--cmake-args -DLICENCE=abc":                "--cmake-args '…'",
		"-- -password Xk29dLq7wz":                   "-- -password '…'",
	} {
		args, err := settings.Words(typed)
		flags := abCommand().Flags()
		if err != nil || flags.Parse(args) != nil {
			t.Fatalf("%s does not parse", typed)
		}
		got := publicArguments(flags, args)
		if cmdline.Line(got...) != want {
			t.Errorf("%s became %s, want %s", typed, strings.Join(got, " "), want)
		}
	}
}
