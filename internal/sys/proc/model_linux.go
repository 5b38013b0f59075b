package proc

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// CPUModel names the processor, or is empty.
func CPUModel() string {
	info, _ := os.ReadFile("/proc/cpuinfo")
	return parseModel(string(info))
}

// An armCore is a design as Arm's main ID register gives it: who made it, and their number for it.
type armCore struct{ implementer, part string }

// armNames has the cores of the usual cloud machines. Names end up in histories,
// where a new one starts a new series, so an entry is not to be added lightly.
var armNames = map[armCore]string{
	{"0x41", "0xd0c"}: "Neoverse-N1",
	{"0x41", "0xd49"}: "Neoverse-N2",
	{"0x41", "0xd8e"}: "Neoverse-N3",
	{"0x41", "0xd40"}: "Neoverse-V1",
	{"0x41", "0xd4f"}: "Neoverse-V2",
	{"0x41", "0xd84"}: "Neoverse-V3",
}

func (c armCore) String() string {
	if name, known := armNames[c]; known {
		return "Arm " + name
	}
	return fmt.Sprintf("Arm implementer %s part %s", c.implementer, c.part)
}

// parseModel reads /proc/cpuinfo. On Arm that has no model name, or one that
// many processors share, so the kinds of core stand for the processor.
func parseModel(info string) string {
	var model, implementer string
	var cores []string
	for line := range strings.Lines(info) {
		key, value, _ := strings.Cut(line, ":")
		value = strings.TrimSpace(value)
		switch strings.TrimSpace(key) {
		case "model name":
			if model == "" {
				model = value
			}
		case "CPU implementer":
			implementer = value
		case "CPU part":
			cores = append(cores, armCore{implementer, value}.String())
		}
	}
	if len(cores) == 0 {
		return model
	}
	slices.Sort(cores)
	return strings.Join(slices.Compact(cores), " and ")
}
