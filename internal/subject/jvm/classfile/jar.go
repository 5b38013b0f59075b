package classfile

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
)

// The limits, after unpacking.
const (
	largestJar   = 2 << 30
	largestClass = 16 << 20
	// largestRead bounds what is held in memory, such as the manifest.
	largestRead = 256 << 20
)

const versionsFolder = "META-INF/versions/"

// A Jar is an open JAR. It is safe for concurrent use.
type Jar struct {
	// Path is as it was given to Open.
	Path    string
	file    *os.File
	entries map[string]*zip.File
	// classes has each class's files: the plain one, then a multi-release JAR's by rising version.
	classes map[string][]*classEntry
}

type classEntry struct {
	path    string
	release int
	once    sync.Once
	class   *Class
	err     error
}

// Open reads a JAR's directory. Its classes are parsed when they are first asked for.
func Open(path string) (*Jar, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	j := &Jar{Path: path, file: file, entries: map[string]*zip.File{}, classes: map[string][]*classEntry{}}
	if err := j.readDirectory(); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return j, nil
}

// Close ends the reading of files. Classes that were parsed stay valid.
func (j *Jar) Close() { _ = j.file.Close() }

func (j *Jar) readDirectory() error {
	info, err := j.file.Stat()
	if err != nil {
		return err
	} else if info.IsDir() {
		return fmt.Errorf("%s is a folder, not a JAR", j.Path)
	}
	archive, err := zip.NewReader(j.file, info.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return fmt.Errorf("%s: %w or not a JAR: %w", j.Path, ErrDamaged, err)
	}
	var total uint64
	for _, f := range archive.File {
		// The zip reader refuses an entry that unpacks to more than it declares.
		if total += min(f.UncompressedSize64, largestJar+1); total > largestJar {
			return fmt.Errorf("%s: %w, or too large: it unpacks to more than 2 GiB", j.Path, ErrDamaged)
		}
		// Of two entries with one name the JVM, too, takes the later.
		if !strings.HasSuffix(f.Name, "/") {
			j.entries[f.Name] = f
		}
	}
	manifest, err := j.Manifest()
	if err != nil {
		return err
	}
	for path := range j.entries {
		name, isClass := strings.CutSuffix(path, ".class")
		release := 0
		if rest, versioned := strings.CutPrefix(name, versionsFolder); versioned && strings.EqualFold(manifest["multi-release"], "true") {
			folder, inner, _ := strings.Cut(rest, "/")
			if release, _ = strconv.Atoi(folder); release > 0 {
				name = inner
			}
		}
		if isClass && name != "module-info" && !strings.HasPrefix(name, "META-INF/") {
			j.classes[name] = append(j.classes[name], &classEntry{path: path, release: release})
		}
	}
	for _, versions := range j.classes {
		slices.SortFunc(versions, func(a, b *classEntry) int { return a.release - b.release })
	}
	return nil
}

// Manifest returns the main section's attributes, by their names in lower case.
func (j *Jar) Manifest() (map[string]string, error) {
	text, err := j.Read("META-INF/MANIFEST.MF")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	main, _, _ := strings.Cut(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n\n")
	attributes := map[string]string{}
	for line := range strings.Lines(strings.ReplaceAll(main, "\n ", "")) {
		if name, value, ok := strings.Cut(line, ":"); ok {
			attributes[strings.ToLower(name)] = strings.TrimSpace(value)
		}
	}
	return attributes, nil
}

// Files lists all entries but folders, sorted.
func (j *Jar) Files() []string { return slices.Sorted(maps.Keys(j.entries)) }

// Read returns an entry's bytes. For one that is missing, the error is fs.ErrNotExist.
func (j *Jar) Read(path string) (string, error) {
	var data strings.Builder
	if f := j.entries[path]; f != nil && f.UncompressedSize64 > largestRead {
		return "", fmt.Errorf("%s: %s: %w, or too large: it may have 256 MiB", j.Path, path, ErrDamaged)
	} else if f != nil {
		data.Grow(int(min(f.UncompressedSize64, 1<<20)))
	}
	err := j.Copy(&data, path)
	return data.String(), err
}

var buffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// Copy is Read for an entry that may be large.
func (j *Jar) Copy(w io.Writer, path string) error {
	f := j.entries[path]
	if f == nil {
		return fmt.Errorf("%s: %s: %w", j.Path, path, fs.ErrNotExist)
	}
	r, err := f.Open()
	if err == nil {
		buffer := buffers.Get().(*[32 << 10]byte)
		defer buffers.Put(buffer)
		_, err = io.CopyBuffer(w, r, buffer[:])
		err = errors.Join(err, r.Close())
	}
	if err != nil {
		return fmt.Errorf("%s: %s: %w entry: %w", j.Path, path, ErrDamaged, err)
	}
	return nil
}

// Names lists the classes, sorted.
func (j *Jar) Names() []string { return slices.Sorted(maps.Keys(j.classes)) }

// Has reports whether the JAR holds a class.
func (j *Jar) Has(name string) bool { return j.classes[name] != nil }

// Class returns the first of Versions, or nil if the JAR lacks the class.
func (j *Jar) Class(name string) (*Class, error) {
	if versions := j.classes[name]; versions != nil {
		return j.parse(versions[0])
	}
	return nil, nil
}

// Versions returns a class, followed by those that replace it on later JVMs if the JAR is multi-release.
func (j *Jar) Versions(name string) (versions []*Class, err error) {
	for _, e := range j.classes[name] {
		c, err := j.parse(e)
		if err != nil {
			return nil, err
		}
		versions = append(versions, c)
	}
	return versions, nil
}

// ParseAll parses every class, on all cores. After it, Class and Versions cannot fail.
// The Name of a class that lies in the wrong folder, and so cannot be loaded, differs from the one it is listed by.
func (j *Jar) ParseAll(ctx context.Context) error {
	names := j.Names()
	var group errgroup.Group
	for part := range slices.Chunk(names, 1+len(names)/runtime.GOMAXPROCS(0)) {
		group.Go(func() error {
			for _, name := range part {
				if _, err := j.Versions(name); err != nil || ctx.Err() != nil {
					return errors.Join(err, ctx.Err())
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func (j *Jar) parse(e *classEntry) (*Class, error) {
	e.once.Do(func() {
		var data string
		if j.entries[e.path].UncompressedSize64 > largestClass {
			e.err = fmt.Errorf("%s: %s: %w, or too large: a class file may have 16 MiB", j.Path, e.path, ErrDamaged)
		} else if data, e.err = j.Read(e.path); e.err != nil {
			return
		} else if e.class, e.err = Parse(data); e.err != nil {
			e.err = fmt.Errorf("%s: %s: %w", j.Path, e.path, e.err)
		}
	})
	return e.class, e.err
}
