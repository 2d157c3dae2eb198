package main

import (
	"io"
	"net/http"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestProfilesAreWritten(t *testing.T) {
	enterWorkspace(t)
	expectExit(t, exitOK, "locate posts.tsv -m m.geokde --cpuprofile cpu.pprof --memprofile mem.pprof --trace run.trace")
	const gzipMagic = "\x1f\x8b"
	for path, start := range map[string]string{"cpu.pprof": gzipMagic, "mem.pprof": gzipMagic, "run.trace": "go 1."} {
		if !strings.HasPrefix(textOf(t, path), start) {
			t.Errorf("%s is no profile", path)
		}
	}
}

func TestHeavyCommandsServeProfilesAndKeepToTheirCores(t *testing.T) {
	var log strings.Builder
	var page []byte
	var cores int
	cmd := (&app{log: newConsole(&log)}).heavy(&cobra.Command{RunE: func(*cobra.Command, []string) error {
		cores = runtime.GOMAXPROCS(0)
		response, err := http.Get(regexp.MustCompile(`http://127\.0\.0\.1:\S+`).FindString(log.String()) + "goroutine?debug=1")
		if err != nil {
			return err
		}
		defer response.Body.Close()
		page, err = io.ReadAll(response.Body)
		return err
	}})
	cmd.SetArgs([]string{"--pprof", "0", "--workers", "1"})
	noError(t, cmd.Execute())
	if expectText(t, string(page), "goroutine profile"); cores != 1 {
		t.Errorf("--workers 1 ran on %d cores", cores)
	}
}

func TestABarePortIsOnLoopback(t *testing.T) {
	for given, want := range map[string]string{"6060": "127.0.0.1:6060", ":6060": "127.0.0.1:6060", "[::1]:6060": "[::1]:6060"} {
		if got := listenAddress(given); got != want {
			t.Errorf("%s: got %s, want %s", given, got, want)
		}
	}
}
