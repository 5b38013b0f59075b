package builds

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"

	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/input/textin"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/report"
)

// decode reads a file of JSON. A value of the wrong type does not end the
// decoding, so that the caller can first say that the file is of another kind.
func decode(path, code string, into any) (wrongType, err error) {
	data, err := textin.ReadDocument(path)
	if errors.Is(err, textin.ErrBinary) || errors.Is(err, textin.ErrNotUTF8) {
		return nil, &Error{code, fmt.Sprintf("%s: %v", path, err), report.ErrSyntax}
	} else if err != nil {
		return nil, unreadable(fmt.Errorf("cannot read %s: %w", path, err))
	}
	if err := limit.NewTally().CheckJSON(data, itemSize); err != nil {
		return nil, refuse(code, "%s: %v", path, err)
	}
	line := func(offset int64) int { return 1 + bytes.Count(data[:offset], []byte{'\n'}) }
	err = json.Unmarshal(data, into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, &Error{code, fmt.Sprintf("%s:%d: %v", path, line(syntax.Offset), err), report.ErrSyntax}
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		place := cmp.Or(goNames.ReplaceAllString(wrong.Field, ""), "the document")
		return refuse(code, "%s:%d: %s cannot be a JSON %s", path, line(wrong.Offset), place, wrong.Value), nil
	}
	return nil, err
}

// goNames are those of embedded structs, which a file knows nothing of.
var goNames = regexp.MustCompile(`\b[A-Z]\w*\.`)

func checkKind(path, code, k, v, want string) error {
	switch {
	case k != want:
		return &Error{code, fmt.Sprintf("%s: k is %q, not %q", path, k, want), report.ErrVersion}
	case v != Version:
		return &Error{code, fmt.Sprintf("%s: v is %q, and this tare reads %q", path, v, Version), report.ErrVersion}
	}
	return nil
}

// A cubeFile tells what is absent or null from what is empty or zero.
type cubeFile struct {
	K     string `json:"k"`
	V     string `json:"v"`
	Build struct {
		Build
		Meta map[string]*string `json:"meta"`
	} `json:"build"`
	Facts struct {
		Facts
		Telemetry []struct {
			Telemetry
			Unit   *string  `json:"unit"`
			Values []number `json:"values"`
		} `json:"telemetry"`
	} `json:"facts"`
	Measures *CubeMeasures `json:"measures"`
}

// A number is NaN if the file has anything else, null included.
type number float64

func (n *number) UnmarshalJSON(text []byte) error {
	x, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		x = math.NaN()
	}
	*n = number(x)
	return nil
}

// ReadCube reads and checks a cube. Like all readers here, it returns an *Error.
func ReadCube(path string) (*Cube, error) {
	var file cubeFile
	wrongType, err := decode(path, codeCubeShape, &file)
	if err := cmp.Or(err, checkKind(path, codeCubeShape, file.K, file.V, CubeKind), wrongType); err != nil {
		return nil, err
	} else if file.Build.ID == "" {
		return nil, refuse(codeMissingID, "%s has no build.build_id", path)
	}
	if err := file.checkSize(limit.NewTally()); err != nil {
		return nil, refuse(codeCubeShape, "%s: %v", path, err)
	}
	cube, err := file.cube()
	if err == nil {
		err = cube.check()
	}
	if err != nil {
		return nil, refuse(codeCubeShape, "%s: %v", path, err)
	}
	cube.blank(secret.Inherited())
	return cube, nil
}

func (f *cubeFile) cube() (*Cube, error) {
	if f.Facts.Cases == nil || f.Facts.Actions == nil || f.Facts.Asserts == nil || f.Facts.Telemetry == nil || f.Measures == nil {
		return nil, errors.New("it needs measures, and facts with the arrays cases, actions, asserts and telemetry")
	}
	c := &Cube{K: f.K, V: f.V, Build: f.Build.Build, Facts: f.Facts.Facts, Measures: *f.Measures}
	c.Build.Meta = map[string]string{}
	for key, value := range f.Build.Meta {
		if value == nil {
			return nil, errors.New("build.meta holds a null")
		}
		c.Build.Meta[key] = *value
	}
	c.Facts.Telemetry = make([]Telemetry, len(f.Facts.Telemetry))
	for i, row := range f.Facts.Telemetry {
		if row.Unit == nil {
			return nil, fmt.Errorf("facts.telemetry[%d] has no unit", i)
		}
		t := row.Telemetry
		t.Unit = *row.Unit
		for _, x := range row.Values {
			t.Values = append(t.Values, float64(x))
		}
		c.Facts.Telemetry[i] = t
	}
	return c, nil
}
