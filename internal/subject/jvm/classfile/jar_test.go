package classfile_test

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/internal/testutil/jmhtest"
)

func open(t testing.TB, path string) *classfile.Jar {
	t.Helper()
	jar, err := classfile.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(jar.Close)
	return jar
}

func TestEveryClassOfARealJarParses(t *testing.T) {
	for _, release := range []string{jmhtest.NewJMH, jmhtest.OldJMH, jmhtest.AncientJMH} {
		jar := open(t, jmhtest.Build(t, jmhtest.Shop(t, 1, release)))
		if err := jar.ParseAll(t.Context()); err != nil || len(jar.Names()) < 1000 {
			t.Fatal(len(jar.Names()), err)
		}
		for _, name := range jar.Names() {
			if c, _ := jar.Class(name); c.Name != name {
				t.Errorf("%s calls itself %s", name, c.Name)
			}
		}
	}
}

func TestMultiReleaseJars(t *testing.T) {
	version := func(n int) string { return sketch{code: strings.Repeat("\xB1", n)}.bytes() }
	for manifest, want := range map[string]string{
		"Multi-Rel\r\n ease: TRUE\r\n":           "[A B] [1 9 11]",
		"A: b\n\nName: x\nMulti-Release: true\n": "[A] [1]",
	} {
		jar := open(t, jmhtest.Pack(t, map[string]string{
			"META-INF/MANIFEST.MF": manifest, "A.class": version(1), "META-INF/versions/9/A.class": version(9), "META-INF/versions/11/A.class": version(11),
			"META-INF/versions/9/B.class": sketch{name: "B"}.bytes(), "META-INF/versions/x/C.class": "", "META-INF/versions/9/module-info.class": "", "module-info.class": "",
		}))
		versions, err := jar.Versions("A")
		var sizes []int
		for _, c := range versions {
			sizes = append(sizes, len(c.Methods[0].Code.Bytes))
		}
		if got := fmt.Sprint(jar.Names(), sizes); got != want || err != nil || class(t, jar, "A") != versions[0] {
			t.Errorf("%q: %s, %v", manifest, got, err)
		}
	}
}

func TestWhatAJarLacks(t *testing.T) {
	jar := open(t, jmhtest.Pack(t, map[string]string{"A.class": sketch{}.bytes(), "folder/": ""}))
	if c, err := jar.Class("B"); c != nil || err != nil || jar.Has("B") || len(jar.Files()) != 1 {
		t.Error(c, err, jar.Files())
	}
	if _, err := jar.Read("B.class"); !errors.Is(err, fs.ErrNotExist) {
		t.Error(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := jar.ParseAll(ctx); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	if _, err := classfile.Open(t.TempDir()); err == nil || !strings.Contains(err.Error(), "is a folder") {
		t.Error(err)
	}
}

// claiming returns an archive whose entries each hold a megabyte of zeros, and declare this size.
func claiming(t *testing.T, size uint64, names ...string) string {
	var packed, data bytes.Buffer
	deflate, _ := flate.NewWriter(&packed, flate.BestSpeed)
	_, err := deflate.Write(make([]byte, 1<<20))
	err = errors.Join(err, deflate.Close())
	archive := zip.NewWriter(&data)
	for _, name := range names {
		w, _ := archive.CreateRaw(&zip.FileHeader{Name: name, Method: zip.Deflate, CRC32: 1, CompressedSize64: uint64(packed.Len()), UncompressedSize64: size})
		_, failed := w.Write(packed.Bytes())
		err = errors.Join(err, failed)
	}
	if err := errors.Join(err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func packed(t testing.TB, entries map[string]string) string {
	data, err := os.ReadFile(jmhtest.Pack(t, entries))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// readAll writes a JAR to a path, and uses all its classes.
func readAll(t *testing.T, path, data string) error {
	if err := os.WriteFile(path, []byte(data), 0o666); err != nil {
		t.Fatal(err)
	}
	jar, err := classfile.Open(path)
	if err != nil {
		return err
	}
	defer jar.Close()
	if err := jar.ParseAll(t.Context()); err != nil {
		return err
	}
	for _, name := range jar.Names() {
		use(t, class(t, jar, name))
	}
	return nil
}

func TestDamagedJarsAndBombs(t *testing.T) {
	good, path := packed(t, map[string]string{"A.class": rich.bytes()}), filepath.Join(t.TempDir(), "bad.jar")
	if err := readAll(t, path, "#!/bin/sh\n"+good); err != nil {
		t.Error("a JAR after a launcher:", err)
	}
	for _, c := range [][2]string{
		{"not a JAR", ""},
		{"not a JAR", good[:len(good)-10]},
		{"A.class: damaged class file", packed(t, map[string]string{"A.class": "junk"})},
		{"more than 2 GiB", claiming(t, 1<<30+1, "a", "b")},
		{"more than 2 GiB", claiming(t, 1<<63, "a", "b")},
		{"may have 16 MiB", claiming(t, 16<<20+1, "A.class")},
		{"A.class: damaged entry", claiming(t, 100, "A.class")},
		{"checksum", claiming(t, 1<<20, "A.class")},
		{"MANIFEST.MF: damaged, or too large", claiming(t, 1<<30, "META-INF/MANIFEST.MF")},
	} {
		if err := readAll(t, path, c[1]); !errors.Is(err, classfile.ErrDamaged) || !strings.Contains(err.Error(), c[0]) || !strings.HasPrefix(err.Error(), path) {
			t.Errorf("got %v, want %s", err, c[0])
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add([]byte(packed(f, map[string]string{"A.class": rich.bytes()})))
	f.Add([]byte(packed(f, map[string]string{"META-INF/MANIFEST.MF": "Multi-Release: true\n", "META-INF/versions/9/A.class": sketch{}.bytes()})))
	path := filepath.Join(f.TempDir(), "fuzzed.jar")
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := readAll(t, path, string(data)); err != nil && !errors.Is(err, classfile.ErrDamaged) {
			t.Error(err)
		}
	})
}
