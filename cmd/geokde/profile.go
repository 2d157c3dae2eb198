package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	httppprof "net/http/pprof"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"geokde/format/atomicfile"
)

type profileFlags struct{ cpu, memory, trace, address string }

// heavy gives a command --workers and the profile flags. Call it once cmd.RunE is set.
func (a *app) heavy(cmd *cobra.Command) *cobra.Command {
	var f profileFlags
	cmd.Flags().Var(positive(&a.workers), "workers", "how many cores to use (default: all)")
	pathFlag(cmd, &f.cpu, "cpuprofile", "", "write a CPU profile to `FILE`")
	pathFlag(cmd, &f.memory, "memprofile", "", "write a memory profile to `FILE`")
	pathFlag(cmd, &f.trace, "trace", "", "write an execution trace to `FILE`")
	pathFlag(cmd, &f.address, "pprof", "", "serve live profiles at `ADDR`; a bare port binds to loopback")
	work := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if a.workers > 0 && a.workers < runtime.GOMAXPROCS(0) {
			// The garbage collector and the decompressors are held to that many cores too.
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(a.workers))
		}
		if f.address != "" {
			server, err := a.serveProfiles(f.address)
			if err != nil {
				return err
			}
			defer func() { _ = server.Close() }()
		}
		return f.around(func() error { return work(cmd, args) })
	}
	return cmd
}

func (f *profileFlags) around(work func() error) error {
	return record(f.memory, func(w io.Writer) (func() error, error) {
		return func() error {
			runtime.GC() // the profile is as of the last collection
			return pprof.Lookup("allocs").WriteTo(w, 0)
		}, nil
	}, func() error {
		return record(f.cpu, recorder(pprof.StartCPUProfile, pprof.StopCPUProfile), func() error {
			return record(f.trace, recorder(trace.Start, trace.Stop), work)
		})
	})
}

type startRecording func(io.Writer) (stop func() error, err error)

func recorder(start func(io.Writer) error, stop func()) startRecording {
	return func(w io.Writer) (func() error, error) {
		return func() error { stop(); return nil }, start(w)
	}
}

// record does the work while a profile is written to path, if there is one. An interrupted run's profile is kept too.
func record(path string, start startRecording, work func() error) error {
	if path == "" {
		return work()
	}
	file, err := atomicfile.Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	out := &results{w: file} // the runtime drops write errors
	stop, err := start(out)
	if err != nil {
		return err
	}
	workErr := work()
	if err = cmp.Or(stop(), out.err); err == nil {
		err = file.Commit()
	}
	if err != nil && errors.Is(workErr, errUnreadable) {
		return err
	}
	return cmp.Or(workErr, err)
}

// listenAddress puts a port that names no host on loopback, since profiles tell what a process is doing.
func listenAddress(address string) string {
	if port := strings.TrimPrefix(address, ":"); !strings.Contains(port, ":") {
		return net.JoinHostPort("127.0.0.1", port)
	}
	return address
}

func (a *app) serveProfiles(address string) (*http.Server, error) {
	_, port, _ := net.SplitHostPort(listenAddress(address))
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return nil, usageError("--pprof %s names no port: give one such as 6060, or HOST:PORT", address)
	}
	listener, err := net.Listen("tcp", listenAddress(address))
	if err != nil {
		return nil, fmt.Errorf("--pprof %s: %w; give a free port, such as 6060", address, err)
	}
	routes := http.NewServeMux()
	routes.HandleFunc("/debug/pprof/", httppprof.Index)
	routes.HandleFunc("/debug/pprof/profile", httppprof.Profile)
	routes.HandleFunc("/debug/pprof/symbol", httppprof.Symbol)
	routes.HandleFunc("/debug/pprof/trace", httppprof.Trace)
	server := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }()
	a.log.line("Profiles are at http://%s/debug/pprof/", listener.Addr())
	return server, nil
}
