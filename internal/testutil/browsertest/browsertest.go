// Package browsertest opens pages in real Chromium for tests. A page that logs
// an error, throws, breaks its security policy or asks for any other file fails the test.
package browsertest

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// patience only ends a test that hangs. No passing test comes near it.
const patience = 5 * time.Minute

// A Tab is a window with one page, for one test.
type Tab struct {
	t       testing.TB
	ctx     context.Context
	address string
	// folder starts the addresses that the page may ask for, if it has any but its own.
	folder string

	mu       sync.Mutex
	problems []string
}

// Open shows the page from a file in a light window of 1200 × 900.
// Without Chromium it calls [testutil.Missing].
func Open(t testing.TB, page []byte) *Tab {
	t.Helper()
	file := filepath.Join(t.TempDir(), "page.html")
	if err := os.WriteFile(file, page, 0o666); err != nil {
		t.Fatal(err)
	}
	return open(t, FileAddress(file), "")
}

// OpenSite is Open for the index.html of the folder at an address. It may ask for the folder's other files.
func OpenSite(t testing.TB, folder string) *Tab {
	t.Helper()
	return open(t, folder+"/index.html", folder+"/")
}

// FileAddress is the file: address of an absolute path.
func FileAddress(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

func open(t testing.TB, address, folder string) *Tab {
	t.Helper()
	tab := &Tab{t: t, address: address, folder: folder}
	ctx, stopClock := context.WithTimeout(browser(t), patience)
	ctx, closeTab := chromedp.NewContext(ctx, chromedp.WithListener(tab.watch))
	tab.ctx = ctx
	t.Cleanup(func() {
		closeTab()
		stopClock()
		tab.mu.Lock()
		defer tab.mu.Unlock()
		for _, problem := range tab.problems {
			t.Errorf("the page: %s", problem)
		}
	})
	tab.do(chromedp.EmulateViewport(1200, 900))
	tab.Dark(false)
	tab.Load("")
	return tab
}

func (tab *Tab) watch(event any) {
	var problem string
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		if problem = e.ExceptionDetails.Text; e.ExceptionDetails.Exception != nil {
			problem += " " + e.ExceptionDetails.Exception.Description
		}
	case *runtime.EventConsoleAPICalled:
		if e.Type == "error" || e.Type == "assert" {
			problem = "console." + string(e.Type)
			for _, arg := range e.Args {
				problem += fmt.Sprintf(" %s%s", arg.Value, arg.Description)
			}
		}
	case *log.EventEntryAdded:
		if e.Entry.Level == "error" {
			problem = e.Entry.Text
		}
	case *network.EventRequestWillBeSent:
		if e.Request.URL != tab.address && (tab.folder == "" || !strings.HasPrefix(e.Request.URL, tab.folder)) {
			problem = "a request for " + e.Request.URL
		}
	}
	if problem != "" {
		tab.mu.Lock()
		defer tab.mu.Unlock()
		tab.problems = append(tab.problems, problem)
	}
}

// do returns when the page has drawn what the actions led to.
func (tab *Tab) do(actions ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	if err := chromedp.Do(tab.ctx, actions...); err != nil {
		tab.t.Fatal(err)
	}
	Eval[bool](tab, "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(true))))")
}

// Load opens the page afresh, at a fragment such as "#q=decode".
func (tab *Tab) Load(fragment string) {
	tab.t.Helper()
	tab.do(chromedp.Navigate("about:blank"), chromedp.Navigate(tab.address+fragment))
}

// Resize sets the window's size in CSS pixels.
func (tab *Tab) Resize(width, height int64) {
	tab.t.Helper()
	tab.do(chromedp.EmulateViewport(width, height))
}

// Dark sets the colour scheme that the reader prefers.
func (tab *Tab) Dark(dark bool) {
	tab.t.Helper()
	scheme := &emulation.MediaFeature{Name: "prefers-color-scheme", Value: "light"}
	if dark {
		scheme.Value = "dark"
	}
	if _, err := chromedp.Call(tab.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{scheme}}); err != nil {
		tab.t.Fatal(err)
	}
}

// Click clicks with the mouse in the middle of the first element that a CSS selector matches.
func (tab *Tab) Click(selector string) {
	tab.t.Helper()
	box := tab.reveal(selector)
	tab.do(chromedp.MouseClickXY(box.X+box.Width/2, box.Y+box.Height/2))
}

// ClickAt clicks at x and y from the element's top left corner.
func (tab *Tab) ClickAt(selector string, x, y float64) {
	tab.t.Helper()
	box := tab.reveal(selector)
	tab.do(chromedp.MouseClickXY(box.X+x, box.Y+y))
}

// Hover moves the mouse to x and y from the element's top left corner.
func (tab *Tab) Hover(selector string, x, y float64) {
	tab.t.Helper()
	box := tab.reveal(selector)
	tab.do(chromedp.MouseEvent("mouseMoved", box.X+x, box.Y+y))
}

// Drag moves the pressed mouse from x to another x, at y from the element's top left corner.
func (tab *Tab) Drag(selector string, from, to, y float64) {
	tab.t.Helper()
	box := tab.reveal(selector)
	at := func(kind input.DispatchMouseEventType, x float64) chromedp.Action[chromedp.Void] {
		return chromedp.MouseEvent(kind, box.X+x, box.Y+y, chromedp.ButtonLeft, chromedp.ClickCount(1))
	}
	tab.do(at("mousePressed", from), at("mouseMoved", to), at("mouseReleased", to))
}

// Wait returns once a CSS selector matches. It ends the test if the page has a problem first.
func (tab *Tab) Wait(selector string) {
	tab.t.Helper()
	for len(tab.Texts(selector)) == 0 {
		tab.mu.Lock()
		broken := len(tab.problems) > 0
		tab.mu.Unlock()
		if broken {
			tab.t.Fatalf("nothing matches %s", selector)
		}
		tab.do()
	}
}

type rectangle struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// reveal scrolls to an element, and returns its place in the window.
func (tab *Tab) reveal(selector string) rectangle {
	tab.t.Helper()
	return Eval[rectangle](tab, fmt.Sprintf(`{
		const element = document.querySelector(%q);
		element.scrollIntoView({block: "center"});
		element.getBoundingClientRect().toJSON();
	}`, selector))
}

// Press types text, or the keys that package chromedp/kb names.
func (tab *Tab) Press(keys string) {
	tab.t.Helper()
	tab.do(chromedp.KeyEvent(keys))
}

// ShiftTab moves the focus backwards.
func (tab *Tab) ShiftTab() {
	tab.t.Helper()
	tab.do(chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(kb.ModifierShift)))
}

// Pasted returns what is in the clipboard, by pasting it into a field as a reader would.
// All tabs share the clipboard, so tests that use it cannot run in parallel.
func (tab *Tab) Pasted() string {
	tab.t.Helper()
	Eval[bool](tab, `{
		window.pasteField = document.body.appendChild(document.createElement("textarea"));
		pasteField.focus({preventScroll: true});
		true;
	}`)
	paste := input.DispatchKeyEventParams{Type: "rawKeyDown", Commands: []string{"paste"}}
	if _, err := chromedp.Call(tab.ctx, input.DispatchKeyEvent, paste); err != nil {
		tab.t.Fatal(err)
	}
	return Eval[string](tab, "pasteField.remove(), pasteField.value")
}

// InSight reports whether the top of the first element that a CSS selector matches
// is in the window, with nothing over it.
func (tab *Tab) InSight(selector string) bool {
	tab.t.Helper()
	return Eval[bool](tab, fmt.Sprintf(`{
		const element = document.querySelector(%q);
		const box = element.getClientRects()[0];
		element.contains(document.elementFromPoint(box.left + box.width / 2, box.top + 2));
	}`, selector))
}

// AtBothWidths runs a test of a page in a desktop's window, and in a phone's.
func AtBothWidths(t *testing.T, page []byte, test func(*testing.T, *Tab)) {
	t.Helper()
	t.Run("desktop", func(t *testing.T) { test(t, Open(t, page)) })
	t.Run("phone", func(t *testing.T) {
		tab := Open(t, page)
		tab.Resize(360, 740)
		test(t, tab)
	})
}

// Texts returns the text of each element that a CSS selector matches.
func (tab *Tab) Texts(selector string) []string {
	tab.t.Helper()
	return Eval[[]string](tab, fmt.Sprintf("[...document.querySelectorAll(%q)].map((element) => element.textContent)", selector))
}

// Want fails the test unless the elements that a CSS selector matches have just these texts.
func (tab *Tab) Want(selector string, texts ...string) {
	tab.t.Helper()
	if got := tab.Texts(selector); !slices.Equal(got, texts) {
		tab.t.Errorf("%s has %q, want %q", selector, got, texts)
	}
}

// Eval returns the value of a script, or what its promise resolves to.
func Eval[T any](tab *Tab, script string) T {
	tab.t.Helper()
	value, err := chromedp.Run(tab.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	if err != nil {
		tab.t.Fatalf("%s: %v", script, err)
	}
	return value
}
