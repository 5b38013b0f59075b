package columns

import (
	"slices"

	"github.com/tare-bench/tare/internal/units"
)

func (l *Layout) assignRoles(kind Kind) {
	for _, c := range l.Columns {
		switch {
		case c.hasFailures && c.Numbers == 0:
			c.Role = Status
		case c.titled == Better && !c.hasNoDirection:
			c.Role = Better
		case c.IsNumeric():
			c.Role = c.roleOfNumbers(kind)
		default:
			c.Role = c.roleOfText()
		}
	}
	l.keepOne(Name, func(c *Column) int {
		if i := slices.Index(nameTitles, c.phrase); i >= 0 {
			return i
		}
		return len(nameTitles)
	})
	l.keepOne(Group, func(c *Column) int { return -slices.Index([]string{"package", "suite", "group"}, c.phrase) })
	l.keepOne(Metric, func(*Column) int { return 0 })
	if kind == History {
		l.findLabel()
	}
	l.findValue()
}

func (c *Column) roleOfText() Role {
	switch {
	case c.titled == Param:
		return Param
	case !c.IsText() && c.titled != Name && c.titled != Unit:
		return Other
	case c.phrase == "tag" && !c.mostly(c.versions), c.titled == Better, c.titled == Status:
		return Other
	case c.titled != Other && c.titled != RowNumber && (c.titled != Build || !c.mostly(c.dates)):
		return c.titled
	case c.mostly(c.dates):
		return Date
	case c.mostly(c.clocks):
		return Remark
	case c.mostly(c.hashes):
		return Commit
	case c.mostly(c.versions) && c.Index == 0:
		return Version
	}
	return Other
}

// roleOfNumbers minds that "build", "test" or "cpu" may as well be the name of something that was measured.
func (c *Column) roleOfNumbers(kind Kind) Role {
	whole := c.Fractions == 0 && c.unit == ""
	switch c.titled {
	case Param, Version:
		return c.titled
	case Date:
		if _, ok := timeOfNumber(c.least); ok || c.phrase == "date" || c.phrase == "timestamp" {
			return Date
		}
	case Name, Group:
		if kind == Results && (whole || c.Index == 0 || c.phrase == "name") {
			return c.titled
		}
	case Machine:
		if len(c.words) > 1 && !units.Timed(c.unit) {
			return Machine
		}
	case Setting:
		if kind == Results || slices.Contains(c.words, "version") || whole && !c.isSize() {
			return Setting
		}
	case Commit, Build, Process, RowNumber:
		if c.unit == "" && (c.Index == 0 || c.runsOneWay()) || whole && (kind == Results || c.most == c.least) {
			return c.titled
		}
		if whole && c.titled == Process && c.least <= 1 {
			return Process
		}
	case Repeat:
		if whole {
			return Repeat
		}
	}
	if len(c.words) == 0 && c.Index == 0 && whole {
		return RowNumber
	}
	if c.holdsUnixTimes() && c.namesMoment() {
		return Date
	}
	if kind == History && c.phrase == "time" && c.holdsUnixTimes() &&
		(c.Index == 0 || c.runsOneWay() && c.ups+c.downs > 8) {
		return Date
	}
	return Value
}

var (
	momentEndings = phrases("at date datetime timestamp epoch unix")
	momentTitles  = phrases("end_time finish_time stop_time epoch_time")
)

// namesMoment reports a title such as "committed_at". A count of bytes or nanoseconds may be as large as a Unix time.
func (c *Column) namesMoment() bool {
	if c.unit != "" || len(c.words) == 0 {
		return false
	}
	return slices.Contains(momentEndings, c.words[len(c.words)-1]) || slices.Contains(momentTitles, c.phrase)
}

// isSize reports a title that is as often a measurement, such as of a binary, as it is a setting.
func (c *Column) isSize() bool { return slices.Contains(c.words, "size") || c.phrase == "length" }

// MayBeSetting reports a column of values, or of their number, whose title could also be that of a setting.
func (c *Column) MayBeSetting() bool { return c.titled == Setting || c.phrase == "n" }

// keepOne leaves a role to the column of the least rank. The others become settings.
func (l *Layout) keepOne(role Role, rank func(*Column) int) {
	found := l.All(role)
	slices.SortStableFunc(found, func(a, b *Column) int { return rank(a) - rank(b) })
	for _, c := range found[min(1, len(found)):] {
		c.Role = Setting
	}
}

// findLabel lets a first column of numbers label a history's rows, unless it shows that it was measured.
func (l *Layout) findLabel() {
	first := l.Columns[0]
	if first.Role != Value && first.Role != Setting || !first.IsNumeric() || len(l.All(Value)) < 2 && first.Role == Value {
		return
	}
	labelled := len(l.All(Commit, Build, Version, Date, RowNumber, Process)) > 0
	rising := min(first.ups, first.downs) == 0 && first.ups+first.downs == first.Numbers-1
	if first.countsRows() && !first.namesValue() || !labelled && (rising || !first.IsMeasured()) {
		first.Role = RowNumber
	}
}

// findValue looks again, if no column seems to hold values.
func (l *Layout) findValue() {
	if len(l.All(Value)) > 0 {
		return
	}
	for _, c := range slices.Backward(l.Columns) {
		if c.Role == Other && c.namesValue() && c.Index > 0 || c.Role == Setting && c.IsNumeric() {
			c.Role = Value
			return
		}
	}
}
