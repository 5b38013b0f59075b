package proc

import "testing"

func TestParseModel(t *testing.T) {
	core := func(implementer, part string) string {
		return "processor\t: 0\nBogoMIPS\t: 50.00\nCPU implementer\t: " + implementer +
			"\nCPU architecture: 8\nCPU variant\t: 0x3\nCPU part\t: " + part + "\nCPU revision\t: 1\n\n"
	}
	for _, c := range []struct{ info, want string }{
		{"model\t\t: 1\nmodel name\t: AMD EPYC\n\nmodel name\t: AMD EPYC\n", "AMD EPYC"},
		{core("0x41", "0xd0c") + core("0x41", "0xd0c"), "Arm Neoverse-N1"},
		{"model name\t: ARMv8 Processor rev 1 (v8l)\n" + core("0x41", "0xd40"), "Arm Neoverse-V1"},
		{core("0xc0", "0xd0c"), "Arm implementer 0xc0 part 0xd0c"},
		{core("0x41", "0xd0b") + core("0x41", "0xd05"), "Arm implementer 0x41 part 0xd05 and Arm implementer 0x41 part 0xd0b"},
		{"", ""},
	} {
		if got := parseModel(c.info); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
