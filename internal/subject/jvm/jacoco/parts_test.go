package jacoco

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/internal/testutil/jmhtest"
	"github.com/tare-bench/tare/jmh"
)

const (
	header  = "\x01\xc0\xc0\x10\x07"
	session = "\x10\x00\x01s" + "01234567" + "01234567"
	class   = "\x11\x00\x00\x00\x00\x00\x00\x00\x07\x00\x03a/B\x09\x00\x01"
)

func TestReadExec(t *testing.T) {
	got, err := readExec([]byte(header + session + class + header + class + "\x11\x00\x00\x00\x00\x00\x00\x00\x08\x00\x01C\x01\x00"))
	if check(t, err); !slices.Equal(got, []executed{{7, "a/B"}}) {
		t.Error(got)
	}
	for data, want := range map[string]string{
		"":                                     "ended before",
		session:                                "byte 0: it lacks the header",
		"\x01\xc0\xc0\x10\x06":                 "version is 1006",
		header + "\x42":                        "byte 5: 0x42 is no kind",
		header + class[:len(class)-1]:          "byte 5: it is cut short",
		header + class[:len(class)-3]:          "byte 5: it is cut short",
		header + class[:len(class)-3] + "\xb3": "byte 5: it is cut short",
		header + class[:len(class)-3] + "\xff\xff\xff\xff\x7f": "too many probes",
	} {
		if _, err := readExec([]byte(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", data, err)
		}
	}
}

func FuzzReadExec(f *testing.F) {
	f.Add([]byte(header + session + class))
	f.Fuzz(func(t *testing.T, data []byte) {
		once, err := readExec(data)
		if err != nil {
			if len(data) > 0 && !errors.Is(err, classfile.ErrDamaged) {
				t.Fatal(err)
			}
		} else if twice, err := readExec(slices.Concat(data, data)); err != nil || !slices.Equal(once, twice) {
			t.Fatalf("appended to itself it gives %v, not %v: %v", twice, once, err)
		}
	})
}

func TestFindTools(t *testing.T) {
	home := t.TempDir()
	env := []string{"HOME=" + home, "USERPROFILE=" + home}
	group := filepath.Join(home, ".m2", "repository", "org", "jacoco")
	expect := func(path, want string) {
		t.Helper()
		found, err := findTools(path, env)
		if got := fmt.Sprint(found.agent, err); !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
	expect("", "get it with:\n  mvn -q org.jacoco:jacoco-maven-plugin:"+jmhtest.JaCoCo)
	expect(home, "has neither")
	expect(filepath.Join(home, "absent"), "--jacoco: ")
	agent := func(version string) string {
		return filepath.Join(group, "org.jacoco.agent", version, "org.jacoco.agent-"+version+".jar")
	}
	for _, version := range []string{"0.8.9", "0.8.12"} {
		place(t, jmhtest.Pack(t, map[string]string{agentFile: "agent " + version}), agent(version))
	}
	place(t, "Reporter.java", agent("0.8.13"))
	expect("", "command line is not in")
	cli := filepath.Join(group, "org.jacoco.cli", "0.8.9", "org.jacoco.cli-0.8.9-nodeps.jar")
	place(t, jmhtest.Pack(t, map[string]string{"org/jacoco/cli/internal/core/analysis/Analyzer.class": ""}), cli)
	expect("", "agent 0.8.12<nil>")
	expect(agent("0.8.13"), "not a JAR")
	env = []string{"MAVEN_OPTS=-Dmaven.repo.local=" + filepath.Join(home, "empty")}
	expect(agent("0.8.9"), "agent 0.8.9<nil>")
	expect(cli, "agent 0.8.12<nil>")
}

func TestLocalRepository(t *testing.T) {
	home := t.TempDir()
	check(t, os.Mkdir(filepath.Join(home, ".m2"), 0o777))
	check(t, os.WriteFile(filepath.Join(home, ".m2", "settings.xml"), []byte(`<?xml version="1.0" encoding="ISO-8859-1"?>
<settings xmlns="x"><!-- <localRepository>no</localRepository> --><localRepository> ${user.home}/${env.R} </localRepository></settings>`), 0o666))
	for options, want := range map[string]string{
		"-Xmx1g": home + "/r",
		"-Dmaven.repo.local=/a -Dmaven.repo.local=/b -Xmx1g": "/b",
		`-Dmaven.repo.local="/a b"`:                          "/a b",
	} {
		if got := localRepository([]string{"HOME=" + home, "USERPROFILE=" + home, "R=r", "MAVEN_OPTS=" + options}); got != want {
			t.Errorf("%s: %s", options, got)
		}
	}
}

func TestNarrow(t *testing.T) {
	p := jmh.Parameter{Name: "n", Values: []string{"1", ","}}
	for list, want := range map[string]string{
		"M 1 1 n 2 8 xAA===== 8 sAA===== E ":                      "M 1 1 n 1 8 sAA===== E ",
		"M 1 1 n 2 1 1 1 , E ":                                    "M 1 1 n 1 1 , E ",
		"[n===SEP-K===1===SEP-V===,===SEP-V======PAIR-SEP===]===": "[n===SEP-K===,===SEP-V======PAIR-SEP===]===",
	} {
		if got, ok := narrow(list, p, ","); !ok || got != want {
			t.Errorf("%q", got)
		}
	}
}

func TestRefusedClassIsNoticed(t *testing.T) {
	var log watchedLog
	for _, part := range []string{"java.lang.instrument.IllegalClassFormatException: Error while instru", "menting a/B with JaCoCo 0.8.7.2021/3d0ab5f.\n", strings.Repeat("x", 1<<20)} {
		_, err := log.Write([]byte(part))
		check(t, err)
	}
	if log.refused != "a.B" {
		t.Errorf("%q", log.refused)
	}
}
