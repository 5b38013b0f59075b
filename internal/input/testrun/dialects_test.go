package testrun

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

// The statuses are those that each runner printed, but where the package's comment says that its report lacks them.
func TestDialects(t *testing.T) {
	const hook = " Test execution failure: could be caused by test hooks like 'afterAll'."
	for name, want := range map[string]string{
		"node.xml": `
			test broken.test.mjs: fail failure
			test [Cart/with tax] is empty: pass
			test [Cart] is empty: fail failure
			test [Cart] rounds: skip
			test [Cart] ships: skip
			test [Invoice] is empty: pass
			test [Setup] works: fail failure
			test [Teardown] works: pass
			test [cart.test.mjs] loads: pass
			test [parent] child: pass
			test [user.test.mjs] loads: pass`,
		"jest.xml": `
			   : pass
			` + hook + " " + hook + `: fail failure
			 flaky  flaky: pass
			 loads [Cart]  loads: pass
			 loads [undefined]  loads: fail failure
			Cart adds Cart adds: pass
			Cart rounds Cart rounds: pass
			Cart ships Cart ships: skip
			Cart twice Cart twice: fail failure
			Cart twice [#2] Cart twice: pass
			Teardown works Teardown works: pass`,
		"vitest.xml": `
			broken.test.js broken.test.js: fail failure
			cart.test.js (unnamed): pass
			cart.test.js Cart > adds: pass
			cart.test.js Cart > rounds: skip
			cart.test.js Cart > ships: skip
			cart.test.js Cart > twice: fail failure
			cart.test.js loads: pass
			cart.test.js [#2] Cart > twice: pass
			user.test.js Teardown: fail failure
			user.test.js Teardown > works: pass
			user.test.js flaky: pass
			user.test.js loads: fail failure
			user.test.js [#2] Teardown: fail failure
			user.test.js [#2] Teardown > works: pass
			user.test.js [#2] flaky: pass
			user.test.js [#2] loads: fail failure`,
		"playwright.xml": `
			login.spec.mjs [chromium] flaky: pass failure pass
			login.spec.mjs [chromium] remembers: skip
			login.spec.mjs [chromium] shows the form: pass
			login.spec.mjs [webkit] flaky: pass failure pass
			login.spec.mjs [webkit] remembers: skip
			login.spec.mjs [webkit] shows the form: fail failure failure`,
		"ctest.xml": `
			fails fails: fail failure
			hangs hangs: fail failure
			missing missing: fail error
			needs_file needs_file: fail error
			needs_fixture needs_fixture: fail error
			needs_folder needs_folder: fail error
			off off: skip
			passes passes: pass
			skips_by_code skips_by_code: skip
			skips_by_text skips_by_text: skip`,
		"gtest.xml": `
			Cart Adds: pass
			Cart DISABLED_Rounds: skip
			Cart Fails: fail failure
			Cart Ships: skip
			Database Works: skip
			Printer Works: pass`,
		"catch2.xml": `
			c.global adds: pass
			c.global adds/a: pass
			c.global adds/b: fail failure
			c.global may fail: skip
			c.global should fail: skip
			c.global skips: skip`,
		"dots.jsonl": `
			dots (package): pass
			dots TestFails: fail failure failure
			dots TestSkips: skip skip skip
			dots TestWait: pass pass pass
			dots TestWait/one: pass pass pass
			dots TestWait/two: pass pass pass`,
	} {
		t.Run(name, func(t *testing.T) {
			cases, warnings, err := Read(nil, nil, "testdata/"+name)
			if err != nil || len(warnings) > 0 {
				t.Fatal(err, warnings)
			}
			expect(t, cases, want)
		})
	}
}

func TestStatusesOutsideTheElements(t *testing.T) {
	for body, want := range map[string]string{
		`<testcase name="x" status="run" result="skipped"/>`:                        "a x: skip",
		`<testcase name="x" status="notrun" result="interrupted"/>`:                 "a x: fail incomplete",
		`<testcase name="x" status="errored"/>`:                                     "a x: fail error",
		`<testcase name="x" status="disabled"><failure/></testcase>`:                "a x: fail failure",
		`<testcase name="x"><skipped/><failure/></testcase>`:                        "a x: fail failure",
		`<testcase name="x"><skip/></testcase>`:                                     "a x: skip",
		`<testcase name="x" ignored="true"/>`:                                       "a x: skip",
		`<testcase name="x" status="NotExecuted"/>`:                                 "a x: skip",
		`<testcase name="x" status="broken"/>`:                                      "a x: fail error",
		`<testcase name="x"><ignored/></testcase>`:                                  "a x: skip",
		`<testcase name="x" status="notrun"><skipped message="no GPU"/></testcase>`: "a x: skip",
		`<testcase classname="" name=""/>`:                                          "a (unnamed): pass",
		`<testsuite name="b" errors="1"/><testcase name="x"/>`:                      "a x: pass\na/b (suite): fail error",
		`<testcase name="x"/><!-- fail 1 -->`:                                       "a (suite): fail error\na x: pass",

		`<testcase name="x" status="notrun"><skipped message="Unable to find executable"/></testcase>`:       "a x: fail error",
		`<testsuite failures="1"><testcase name="x"><flakyError/></testcase></testsuite>`:                    "a x: pass error pass",
		`<testsuite failures="1"><testcase name="x"><skipped type="todo"/><failure/></testcase></testsuite>`: "a x: skip",
	} {
		cases, _ := readText(t, `<testsuite name="a">`+body+`</testsuite>`)
		expect(t, cases, want)
	}
}

func TestAPassingGoPackageHasNoUnseenFailure(t *testing.T) {
	for text, want := range map[string]string{
		events("run T", "output T dots", "output - PASS\n", "pass"):                         "p (package): pass\np T: pass",
		events("run T", "output T x=== RUN   U\n", "output T --- FAIL: U (0s)\n", "pass"):   "p (package): pass\np T: pass",
		events("run T", "output T x--- PASS: T (0.1s)\n", "run U", "fail"):                  "p (package): pass\np T: pass\np U: fail incomplete",
		"pkg: p\n--- FAIL: TestLogged (0.00s)\nBenchmarkA 1 2 ns/op\nPASS\nok  \tp\t0.1s\n": "p (package): pass\np BenchmarkA: pass",
	} {
		cases, _ := readText(t, text)
		expect(t, cases, want)
	}
}

func TestNamesakesInOneReport(t *testing.T) {
	const x = `<testcase classname="c" name="x"/>`
	suite := func(attributes string) string { return "<testsuite " + attributes + ">" + x + "</testsuite>" }
	onLine := func(line string) string { return `<testcase classname="c" name="x" line="` + line + `"/>` }
	onDevice := func(device string) string {
		return `<testsuite><properties><property name="device" value="` + device + `"/></properties>` + x + "</testsuite>"
	}
	for body, want := range map[string]string{
		onLine("3") + onLine("9") + onLine("3"):                                      "c x: pass pass pass\nc [#2] x: pass",
		onDevice("phone") + onDevice("tablet"):                                       "c [phone] x: pass\nc [tablet] x: pass",
		suite(`package="p"`) + suite(`package="q"`):                                  "c [p] x: pass\nc [q] x: pass",
		suite(`name="a"`) + suite(`name="b"`):                                        "c [a] x: pass\nc [b] x: pass",
		suite(`name="a"`) + suite(`name="a"`):                                        "c x: pass pass pass",
		suite(`hostname="arm"`) + suite(`hostname="x86"`):                            "c [arm] x: pass\nc [x86] x: pass",
		suite(`file="C:\w\a\t.rb"`) + suite(`file="C:\w\b\t.rb"`):                    "c [a/t.rb] x: pass\nc [b/t.rb] x: pass",
		`<testsuite name="pytest"><testcase classname="test" name="x"/></testsuite>`: "test x: pass",

		x + suite(`name="a"`) + `<testcase classname="c [a]" name="x"/>`: "c x: pass\nc [a] x: pass\nc [a] [#2] x: pass",
	} {
		cases, _ := readText(t, "<testsuites>"+body+"</testsuites>")
		expect(t, cases, want)
	}
}

func TestFilesAreJobsUnlessTheyAreReruns(t *testing.T) {
	const passes = `<testsuite name="s"><testcase name="x"/></testsuite>`
	const fails = `<testsuite name="s"><testcase name="x"><failure/></testcase></testsuite>`
	const failsOfTwo = `<testsuite name="s"><testcase name="x"><failure/></testcase><testcase name="y"/></testsuite>`
	goRun := events("run T", "pass T", "output - BenchmarkB\t1\t2 ns/op\n", "pass")
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"folders": {
			map[string]string{"on-linux/junit.xml": passes, "on-windows/junit.xml": fails},
			"s [linux] x: pass\ns [windows] x: fail failure",
		},
		"files": {
			map[string]string{"py3.11.xml": passes, "py3.12.xml": passes},
			"s [py3.11] x: pass\ns [py3.12] x: pass",
		},
		"Go": {
			map[string]string{"arm.jsonl": goRun, "x86.jsonl": goRun},
			"p BenchmarkB: pass pass pass\np [arm] (package): pass\np [arm] T: pass\np [x86] (package): pass\np [x86] T: pass",
		},
		"a rerun by name": {map[string]string{"a/junit.xml": fails, "a/retry-1/junit.xml": passes}, "s x: fail failure pass"},
		"Bazel": {
			map[string]string{"t/test.xml": passes, "t/test_attempts/attempt_1.xml": fails},
			"s x: fail pass failure",
		},
		"a rerun by content": {map[string]string{"1.xml": failsOfTwo, "2.xml": passes}, "s x: fail failure pass\ns y: pass"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for name, text := range c.files {
				path := filepath.Join(dir, name)
				if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
					t.Fatal(err)
				}
			}
			cases, _, err := Read(nil, nil, dir)
			if err != nil {
				t.Fatal(err)
			}
			expect(t, cases, c.want)
		})
	}
}
