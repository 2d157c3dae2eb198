package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"text/tabwriter"
	"unicode"

	"golang.org/x/term"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// harmless replaces a character that a terminal would obey.
func harmless(r rune) rune {
	if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
		return unicode.ReplacementChar
	}
	return r
}

// results is standard output. It keeps the first write error for the exit code, and keeps control codes off a terminal.
type results struct {
	w        io.Writer
	terminal bool
	err      error
}

func newResults(w io.Writer) *results {
	if isTerminal(w) {
		return &results{w: transform.NewWriter(w, runes.Map(harmless)), terminal: true}
	}
	return &results{w: w}
}

func (r *results) Write(p []byte) (n int, err error) {
	if r.err == nil {
		n, r.err = r.w.Write(p)
	}
	return n, r.err
}

func (r *results) printf(format string, args ...any) { _, _ = fmt.Fprintf(r, format, args...) }

func (r *results) printJSON(value any) error {
	encoder := json.NewEncoder(r)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// table collects rows of tab-separated cells.
type table struct{ rows strings.Builder }

func (t *table) row(format string, args ...any) { fmt.Fprintf(&t.rows, format+"\n", args...) }

// String aligns the columns.
func (t *table) String() string {
	var aligned strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	_, err := io.WriteString(w, t.rows.String())
	if cmp.Or(err, w.Flush()) != nil {
		return t.rows.String()
	}
	return aligned.String()
}

// console is standard error: messages, above a status line on a terminal. It is safe for concurrent use.
type console struct {
	w        io.Writer
	terminal bool
	quiet    bool

	noStatus atomic.Bool

	mu    sync.Mutex
	shown int // the width of the status line
}

func newConsole(w io.Writer) *console { return &console{w: w, terminal: isTerminal(w)} }

func (c *console) Write(p []byte) (int, error) {
	c.show(strings.Map(harmless, string(p)), 0)
	return len(p), nil
}

// show replaces the status line with text. A failure has nowhere to be reported.
func (c *console) show(text string, statusWidth int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.shown > 0 {
		text = "\r" + strings.Repeat(" ", c.shown) + "\r" + text
	}
	if c.shown = statusWidth; text != "" {
		_, _ = io.WriteString(c.w, text)
	}
}

// status shows a line of ASCII until the next output on a terminal, and for good in a log.
func (c *console) status(line string) {
	if !c.terminal {
		c.say("%s", line)
		return
	}
	if c.noStatus.Load() {
		return
	}
	if width, _, err := term.GetSize(int(c.w.(*os.File).Fd())); err == nil && width > 0 {
		line = line[:min(len(line), width-1)]
	}
	c.show(line, len(line))
}

// dropStatus keeps the status line off the terminal from now on.
func (c *console) dropStatus() { c.noStatus.Store(true) }

func (c *console) line(format string, args ...any) { _, _ = fmt.Fprintf(c, format+"\n", args...) }

// say prints a line, unless --quiet is given.
func (c *console) say(format string, args ...any) {
	if !c.quiet {
		c.line(format, args...)
	}
}

func (c *console) warn(message string) { c.line("geokde: warning: %s", message) }

func (c *console) fail(err error) { c.line("geokde: %v", err) }
