package measure

import (
	"bytes"
	"runtime"
	"testing"
)

func TestParseStatus(t *testing.T) {
	const status = "Name:\tgeokde\nVmPeak:\t 900000 kB\nVmHWM:\t    2048 kB\nVmRSS:\t    1500 kB\nRssAnon:\t     512 kB\nRssFile:\t     988 kB\n"
	if got, want := parseStatus(status), (Memory{Peak: 2 << 20, Private: 512 << 10}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := parseStatus("Name:\tgeokde\nState:\tZ (zombie)\n"); got != (Memory{}) {
		t.Errorf("an ended process has %+v", got)
	}
}

func TestOwnPeakIsInBytes(t *testing.T) {
	const size = 64 << 20
	touched := bytes.Repeat([]byte{1}, size)
	peak, err := OwnPeak()
	runtime.KeepAlive(touched)
	if err != nil || peak < size || peak > 100*size {
		t.Errorf("the peak is %d after touching %d bytes, error %v", peak, size, err)
	}
}
