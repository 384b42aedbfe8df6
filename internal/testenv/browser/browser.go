// Package browser drives Chromium for a test, as a user would. It can reach
// nothing but loopback, and whatever a page logs as an error fails the test.
package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/sheaf-feeds/sheaf/internal/testenv"
)

// patience is how long one step may take, on a busy machine.
const patience = 45 * time.Second

// A Browser is one tab. A method that fails ends the test.
type Browser struct {
	tb testing.TB
	// Context is for what the methods lack: give it to chromedp.
	Context context.Context

	mu       sync.Mutex
	errors   []string
	expected []string
}

// Start opens a desktop's window until the test ends.
func Start(tb testing.TB) *Browser {
	tb.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Program(tb, "chromium", "chromium-browser", "google-chrome")),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // without which it does not start as root
		chromedp.DisableGPU,
	)
	process, stopProcess := chromedp.NewExecAllocator(context.Background(), options...)
	tab, closeTab := chromedp.NewContext(process)
	b := &Browser{tb: tb, Context: tab}
	messages := chromedp.Console(tab)
	var listening sync.WaitGroup
	listening.Go(func() {
		for m, err := range messages {
			if err != nil {
				return
			}
			if m.Type == "error" || m.IsException() {
				b.mu.Lock()
				b.errors = append(b.errors, m.Text+" at "+m.URL)
				b.mu.Unlock()
			}
		}
	})
	tb.Cleanup(func() {
		closeTab()
		stopProcess()
		listening.Wait()
		for _, text := range b.errors {
			if !slices.ContainsFunc(b.expected, func(part string) bool { return strings.Contains(text, part) }) {
				tb.Errorf("the console has an error: %s", text)
			}
		}
	})
	b.Desktop()
	return b
}

// Expect lets the console have errors that hold a text.
func (b *Browser) Expect(part string) { b.expected = append(b.expected, part) }

// Do runs chromedp's actions.
func (b *Browser) Do(actions ...chromedp.Action[chromedp.Void]) {
	b.tb.Helper()
	run(b, "acting", chromedp.Steps(actions...))
}

func run[T any](b *Browser, what string, action chromedp.Action[T]) T {
	b.tb.Helper()
	ctx, stop := context.WithTimeout(b.Context, patience)
	defer stop()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		b.tb.Fatalf("%s: %v", what, err)
	}
	return result
}

// Desktop makes the window a laptop's.
func (b *Browser) Desktop() { b.Do(chromedp.EmulateViewport(1360, 860)) }

// Phone makes the window a phone's, with a touch screen.
func (b *Browser) Phone() {
	b.Do(chromedp.EmulateViewport(390, 800, chromedp.EmulateMobile, chromedp.EmulateTouch))
}

// Dark sets whether the system prefers dark colours.
func (b *Browser) Dark(dark bool) {
	b.tb.Helper()
	scheme := &emulation.MediaFeature{Name: "prefers-color-scheme", Value: "light"}
	if dark {
		scheme.Value = "dark"
	}
	b.Do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{scheme}})
		return err
	}))
}

// Open loads an address.
func (b *Browser) Open(address string) {
	b.tb.Helper()
	run(b, "opening "+address, chromedp.Navigate(address))
}

// Press types keys wherever the focus is. Package kb names those that are no characters.
func (b *Browser) Press(keys string) {
	b.tb.Helper()
	run(b, "pressing "+keys, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		for _, key := range keys {
			for _, event := range kb.Encode(key) {
				if event.Type == kb.KeyDown {
					event.Type = input.DispatchKeyEventTypeRawKeyDown // after which, as with a real key, a page can refuse the character
				}
				if _, err := chromedp.Call(ctx, input.DispatchKeyEvent, *event); err != nil {
					return err
				}
			}
		}
		return nil
	}))
}

// Fill clicks a field, and types in place of what it holds.
func (b *Browser) Fill(selector, text string) {
	b.tb.Helper()
	b.Click(selector)
	b.Until("(" + find(selector) + ".select(), true)")
	b.Press(text)
}

// Click clicks the first element that a CSS selector finds, once it shows.
func (b *Browser) Click(selector string) {
	b.tb.Helper()
	x, y := b.reach(selector)
	run(b, "clicking "+selector, chromedp.MouseClickXY(x, y))
}

// Tap is [Browser.Click] with a finger, after [Browser.Phone].
func (b *Browser) Tap(selector string) {
	b.tb.Helper()
	x, y := b.reach(selector)
	run(b, "tapping "+selector, chromedp.TapXY(x, y))
}

// reach scrolls to an element, and returns its middle once nothing covers that.
func (b *Browser) reach(selector string) (x, y float64) {
	b.tb.Helper()
	middle := `(e => {
		e.scrollIntoView({block: "nearest"});
		const r = e.getClientRects()[0], at = [r.x + r.width / 2, r.y + r.height / 2];
		return document.readyState === "complete" && e.contains(document.elementFromPoint(...at)) && at;
	})(` + find(selector) + ")"
	b.until(middle, selector+" can be pressed")
	at := Value[[2]float64](b, middle)
	return at[0], at[1]
}

// See waits until a selector finds an element that shows and holds a text.
func (b *Browser) See(selector, text string) {
	b.tb.Helper()
	b.until(shown(selector)+".some(e => e.textContent.includes("+quoted(text)+"))", fmt.Sprintf("%s shows %q", selector, text))
}

// Gone waits until a selector finds nothing that shows.
func (b *Browser) Gone(selector string) {
	b.tb.Helper()
	b.until(shown(selector)+".length === 0", selector+" is gone")
}

// Until waits until a JavaScript expression is true, across page loads.
func (b *Browser) Until(expression string) {
	b.tb.Helper()
	b.until(expression, expression)
}

func (b *Browser) until(expression, what string) {
	b.tb.Helper()
	ctx, stop := context.WithTimeout(b.Context, patience/3)
	defer stop()
	for ctx.Err() == nil {
		// An error means that the page is not there yet.
		if holds, _ := chromedp.Run(ctx, chromedp.Evaluate[bool](`document.readyState === "complete" && Boolean(`+expression+")")); holds {
			return
		}
		time.Sleep(20 * time.Millisecond)
	}
	b.Shot(b.tb.Name() + "-failed")
	b.tb.Fatalf("waited in vain until %s; the page says:\n%.1500s", what, Value[string](b, `location.href + "\n" + document.body.innerText`))
}

// Value returns the value of a JavaScript expression.
func Value[T any](b *Browser, expression string) T {
	b.tb.Helper()
	return run(b, expression, chromedp.Evaluate[T](expression))
}

// Shot saves a screenshot as NAME.png in the folder $SHEAF_SHOTS, if that is set.
func (b *Browser) Shot(name string) {
	b.tb.Helper()
	if dir := os.Getenv("SHEAF_SHOTS"); dir != "" {
		picture := run(b, "taking a screenshot", chromedp.CaptureScreenshot())
		if err := os.WriteFile(filepath.Join(dir, filepath.Base(name)+".png"), picture, 0o644); err != nil {
			b.tb.Fatal(err)
		}
	}
}

func shown(selector string) string {
	return "[...document.querySelectorAll(" + quoted(selector) + ")].filter(e => e.checkVisibility({visibilityProperty: true}))"
}

func find(selector string) string { return shown(selector) + "[0]" }

func quoted(text string) string {
	literal, _ := json.Marshal(text) // a string cannot fail
	return string(literal)
}
