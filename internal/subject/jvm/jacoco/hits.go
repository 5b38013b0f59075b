package jacoco

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/tare-bench/tare/internal/coverage/reach"
	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/plan"
)

// xmlPackage is what is needed of a package in JaCoCo's XML report.
type xmlPackage struct {
	Name    string `xml:"name,attr"`
	Classes []struct {
		Name    string `xml:"name,attr"`
		Methods []struct {
			Name       string       `xml:"name,attr"`
			Descriptor string       `xml:"desc,attr"`
			Counters   []xmlCounter `xml:"counter"`
		} `xml:"method"`
	} `xml:"class"`
	Files []struct {
		Name  string `xml:"name,attr"`
		Lines []struct {
			Number int   `xml:"nr,attr"`
			MI     int32 `xml:"mi,attr"`
			CI     int32 `xml:"ci,attr"`
			MB     int32 `xml:"mb,attr"`
			CB     int32 `xml:"cb,attr"`
		} `xml:"line"`
	} `xml:"sourcefile"`
}

type xmlCounter struct {
	Type    string `xml:"type,attr"`
	Covered int    `xml:"covered,attr"`
}

// hits turns a run's data into units, by JaCoCo's own report. It may return both hits and an error.
func (r *runner) hits(ctx context.Context, folder string) (map[plan.Unit]reach.Hit, error) {
	hits := map[plan.Unit]reach.Hit{}
	data, err := os.ReadFile(filepath.Join(r.dir, folder, execFile))
	if errors.Is(err, fs.ErrNotExist) {
		return hits, errors.New("JaCoCo's agent did not start in its fork")
	} else if err != nil {
		return hits, err
	}
	ran, err := readExec(data)
	if err != nil {
		return hits, err
	}
	classes, altered, err := r.classes(ran)
	if err == nil && len(classes) > 0 {
		var packages []xmlPackage
		packages, err = r.report(ctx, folder, classes)
		for _, p := range packages {
			r.addHits(hits, p, classes)
		}
	}
	if err == nil && altered != "" {
		err = fmt.Errorf("its coverage is incomplete: the %s that ran is not the one in the JAR", classfile.Dotted(altered))
	}
	return hits, err
}

// classes finds what ran in the JAR, which may hold several versions of a class. A report takes only
// one, and its time grows with what it is given. Altered names a class of which no version is the one that ran.
func (r *runner) classes(ran []executed) (classes map[string]*classfile.Class, altered string, err error) {
	classes = map[string]*classfile.Class{}
	packages, sources := map[string]bool{}, map[[2]string]bool{}
	for _, e := range ran {
		versions, err := r.jar.Versions(e.name)
		if err != nil {
			return nil, "", err
		}
		if at := slices.IndexFunc(versions, func(c *classfile.Class) bool { return classID(c) == e.id }); at >= 0 {
			classes[e.name] = versions[at]
			packages[path.Dir(e.name)], sources[[2]string{path.Dir(e.name), versions[at].SourceFile}] = true, true
		} else if len(versions) > 0 {
			altered = e.name
		}
	}
	if !r.Lines {
		return classes, altered, nil
	}
	// A class that did not run adds to the missed instructions of a line that it shares.
	for _, name := range r.names {
		if !packages[path.Dir(name)] || classes[name] != nil {
			continue
		}
		c, err := r.jar.Class(name)
		if err != nil {
			return nil, "", err
		} else if c.Name == name && sources[[2]string{path.Dir(name), c.SourceFile}] {
			classes[name] = c
		}
	}
	return classes, altered, nil
}

func (r *runner) report(ctx context.Context, folder string, classes map[string]*classfile.Class) ([]xmlPackage, error) {
	// Entries are numbered, since a class's name need not be a file's.
	var packed bytes.Buffer
	archive, count := zip.NewWriter(&packed), 0
	for _, c := range classes {
		count++
		w, err := archive.CreateHeader(&zip.FileHeader{Name: strconv.Itoa(count) + ".class", Method: zip.Deflate})
		if err == nil {
			_, err = io.WriteString(w, c.Data)
		}
		if err != nil {
			return nil, err
		}
	}
	input, output := path.Join(folder, "classes.zip"), path.Join(folder, "report.xml")
	if err := errors.Join(archive.Close(), r.write(input, packed.String())); err != nil {
		return nil, err
	}
	if err := r.reporter.run(ctx, "report", path.Join(folder, execFile), "--classfiles", input, "--xml", output); err != nil {
		return nil, err
	}
	var report struct {
		Packages []xmlPackage `xml:"package"`
	}
	data, err := os.ReadFile(filepath.Join(r.dir, output))
	if err == nil {
		err = xml.Unmarshal(data, &report)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read JaCoCo's report: %w", err)
	}
	return report.Packages, nil
}

// addHits gives a covered line to each covered method that has code on it: the report lists lines by file alone.
func (r *runner) addHits(hits map[plan.Unit]reach.Hit, p xmlPackage, classes map[string]*classfile.Class) {
	type place struct {
		file string
		line int
	}
	covered := map[place]*[4]int32{}
	for _, file := range p.Files {
		for _, l := range file.Lines {
			if r.Lines && (l.CI > 0 || l.CB > 0) {
				covered[place{file.Name, l.Number}] = &[4]int32{l.MI, l.CI, l.MB, l.CB}
			}
		}
	}
	for _, c := range p.Classes {
		for _, m := range c.Methods {
			class := classes[c.Name]
			if class == nil || !slices.Contains(m.Counters, xmlCounter{"METHOD", 1}) {
				continue
			}
			unit := reach.Method(classfile.Ref{Class: c.Name, Name: m.Name, Descriptor: m.Descriptor})
			if r.Functions {
				hits[unit] = reach.Hit{}
			}
			if method := class.Method(m.Name, m.Descriptor); method != nil && method.Code != nil {
				for _, line := range method.Code.Lines {
					if counts := covered[place{class.SourceFile, line.Number}]; counts != nil {
						unit.File, unit.Line = class.SourceFile, line.Number
						hits[unit] = reach.Hit{Counts: counts}
					}
				}
			}
		}
	}
}
