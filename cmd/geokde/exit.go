package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"geokde/engine"
)

const (
	exitOK         = 0
	exitFailed     = 1
	exitUsage      = 2
	exitUnreadable = 3
	exitSignal     = 128 // plus the signal's number, as shells have it
)

// errUnreadable ends a run that finished, and whose summary has told what it could not read.
var errUnreadable = errors.New("some input was unreadable")

// runError comes from a command's work. Any other error is about the command line.
type runError struct{ error }

func (e runError) Unwrap() error { return e.error }

type wrongUsage struct{ error }

func (e wrongUsage) Unwrap() []error { return []error{e.error, engine.ErrOption} }

// usageError is an error that the command line is to blame for.
func usageError(format string, args ...any) error { return wrongUsage{fmt.Errorf(format, args...)} }

type interruption struct{ signal syscall.Signal }

func (i interruption) Error() string { return i.signal.String() }

// withSignals cancels the context at the first Ctrl-C or SIGTERM, and lets the second one kill.
// A step that does not watch the context, such as listing a vast folder, is ended after a grace period.
func withSignals(ctx context.Context) context.Context {
	signal.Ignore(syscall.SIGPIPE) // as a write error, a closed pipe lets the run clean up
	ctx, cancel := context.WithCancelCause(ctx)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		first := <-signals
		signal.Stop(signals)
		cancel(interruption{first.(syscall.Signal)})
		const grace = 5 * time.Second
		time.Sleep(grace)
		os.Exit(exitSignal + int(first.(syscall.Signal)))
	}()
	return ctx
}

// exit reports how a command ended, and returns the exit code.
func (a *app) exit(ctx context.Context, cmd *cobra.Command, err error) int {
	var stopped interruption
	switch {
	case isClosedPipe(a.stdout.err):
		return exitSignal + int(syscall.SIGPIPE)
	case a.stdout.err != nil:
		a.log.fail(fmt.Errorf("cannot write to standard output: %w", a.stdout.err))
		return exitFailed
	case err == nil:
		return exitOK
	case errors.As(context.Cause(ctx), &stopped):
		a.log.fail(errors.New("interrupted; no unfinished file was kept"))
		return exitSignal + int(stopped.signal)
	case errors.Is(err, errUnreadable):
		return exitUnreadable
	case errors.Is(err, engine.ErrOption) || !errors.As(err, new(runError)):
		a.log.fail(fmt.Errorf("%s\nSee '%s --help'", withFlags(err), cmd.CommandPath()))
		return exitUsage
	}
	a.log.fail(err)
	return exitFailed
}

// unlikeFields are the flags that are not named after their field.
var unlikeFields = map[string]string{"Features": "feature", "Raw": "original", "ScoreUnknown": "unk"}

// withFlags is an error's text, with the flags in place of the library's fields: --smooth-km for SmoothKm.
func withFlags(err error) string {
	var blamed *engine.OptionError
	if !errors.As(err, &blamed) {
		return err.Error()
	}
	return strings.Replace(err.Error(), blamed.Error(), blamed.Message(func(field string) string {
		return "--" + cmp.Or(unlikeFields[field], strings.ToLower(regexp.MustCompile(`([a-z])([A-Z])`).ReplaceAllString(field, "$1-$2")))
	}), 1)
}
