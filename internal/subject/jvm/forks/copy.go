package forks

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
)

// A Copy is a JAR, with the libraries that its manifest names, where no build can replace them.
type Copy struct {
	Path, SHA256 string
	// Libraries has a digest for each library, and the path of one that is a folder and so is not copied.
	Libraries []string
	ClassPath string
	// JMH is the version of the harness, if it says.
	JMH string
	// originals has each copy's path, followed by the path that it was made from.
	originals []string
	// seen has the absolute paths, since manifests may name each other.
	seen []string
}

var jmhVersion = regexp.MustCompile(`(?m)^jmh\.version=([\w.-]+)`)

// Make copies a JAR into dir, which it makes.
func (c *Copy) Make(path, dir string) error {
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return err
	}
	return c.Explain(c.add(path, dir))
}

// add goes depth first, as the JVM's class loader does.
func (c *Copy) add(path, dir string) error {
	to := filepath.Join(dir, fmt.Sprintf("%d.jar", len(c.originals)/2))
	digest, err := copyFile(path, to)
	if err != nil {
		return err
	}
	whole, _ := filepath.Abs(path)
	c.seen = append(c.seen, whole)
	c.originals = append(c.originals, to, path)
	if c.Path == "" {
		c.Path, c.SHA256, c.ClassPath = to, digest, to
	} else {
		c.addLibrary(to, digest)
	}
	jar, err := classfile.Open(to)
	if err != nil {
		return err
	}
	defer jar.Close()
	properties, _ := jar.Read("jmh.properties")
	if found := jmhVersion.FindStringSubmatch(properties); found != nil && c.JMH == "" {
		c.JMH = found[1]
	}
	manifest, err := jar.Manifest()
	for entry := range strings.FieldsSeq(manifest["class-path"]) {
		library := libraryPath(path, entry)
		switch info, missing := os.Stat(library); {
		case err != nil || missing != nil || slices.Contains(c.seen, library):
		case info.IsDir():
			c.addLibrary(library, library)
		default:
			err = c.add(library, dir)
		}
	}
	return err
}

func (c *Copy) addLibrary(path, digest string) {
	c.Libraries = append(c.Libraries, digest)
	c.ClassPath += string(filepath.ListSeparator) + path
}

// libraryPath resolves an entry of a JAR's Class-Path, which is a URL. It is empty for one that is no file.
func libraryPath(jar, entry string) string {
	u, err := url.Parse(entry)
	if err != nil || u.Scheme != "" && u.Scheme != "file" {
		return ""
	}
	path := filepath.FromSlash(u.Path + u.Opaque)
	if target, err := filepath.EvalSymlinks(jar); err == nil && !strings.HasPrefix(u.Path, "/") {
		path = filepath.Join(filepath.Dir(target), path)
	}
	path, _ = filepath.Abs(path)
	return path
}

func copyFile(from, to string) (digest string, err error) {
	if info, err := os.Stat(from); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a file", from)
	}
	in, err := os.Open(from)
	if err != nil {
		return "", err
	}
	defer func() { _ = in.Close() }()
	out, err := os.Create(to)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	_, err = io.Copy(io.MultiWriter(out, hash), in)
	return fmt.Sprintf("%x", hash.Sum(nil)), errors.Join(err, out.Close())
}

// Shorten makes a text name the user's files, not copies that will be gone.
func (c *Copy) Shorten(text string) string { return strings.NewReplacer(c.originals...).Replace(text) }

// Explain is Shorten for an error, which may be nil.
func (c *Copy) Explain(err error) error {
	if err == nil {
		return nil
	}
	return reworded{err, c.Shorten(err.Error())}
}

type reworded struct {
	error
	text string
}

func (r reworded) Error() string { return r.text }
func (r reworded) Unwrap() error { return r.error }
