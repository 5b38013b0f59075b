package browsertest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/tare-bench/tare/internal/testutil"
)

// shared is the one browser of a package's tests, since starting it takes longer than most of them.
var shared struct {
	once sync.Once
	ctx  context.Context
	stop func()
	err  error
}

// Main is the TestMain of a package that opens pages. It closes the browser after the tests.
func Main(m *testing.M) {
	m.Run()
	if shared.stop != nil {
		shared.stop()
	}
}

// unusedFeatures has chromedp's own two, and those that start a process for a page which no test shows.
var unusedFeatures = []string{
	"Translate", "BlinkGenPropertyTrees",
	"BackForwardCache", "SpareRendererForSitePerProcess", "InitialWebUI", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup",
}

// browser returns the context of the shared browser, and starts it if need be.
func browser(t testing.TB) context.Context {
	t.Helper()
	// The headless shell draws no toolbars, which take most of the whole browser's time.
	program := testutil.Need(t, "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
	shared.once.Do(func() {
		options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
			chromedp.ExecPath(program), chromedp.StartTimeout(patience), chromedp.DisableGPU,
			chromedp.Flag("disable-features", strings.Join(unusedFeatures, ",")),
			// The sandbox does not start for root or in most containers, and the pages are the tests' own.
			chromedp.NoSandbox,
		})
		ctx, stopProcess := chromedp.NewExecAllocator(context.Background(), options...) //nolint:usetesting // it outlives t
		ctx, closeWindow := chromedp.NewContext(ctx)
		shared.ctx = ctx
		shared.stop = func() {
			closeWindow()
			stopProcess()
		}
		shared.err = chromedp.Do(ctx, chromedp.Navigate("about:blank"))
	})
	if shared.err != nil {
		// Ubuntu has a program of that name which only says how to install it.
		testutil.Missing(t, fmt.Sprintf("a Chromium that starts (%v)", shared.err))
	}
	return shared.ctx
}
