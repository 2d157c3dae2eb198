package bench

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"runtime"
	"time"

	"github.com/cespare/xxhash/v2"

	"geokde/bench/internal/measure"
	"geokde/engine"
	"geokde/engine/corpus"
)

// Figures is how one mode fared. The rates cover reading and locating, and leave out writing.
type Figures struct {
	ModelBytes int64   `json:"model_bytes"`
	OpenMs     float64 `json:"open_ms"` // cold
	// ColdRate is of the first pass over the input, in a new process: no row is checked or made yet.
	ColdRate float64 `json:"cold_documents_per_second"`
	// WarmRate is the median of further passes over the same input, in that process.
	WarmRate  float64 `json:"warm_documents_per_second"`
	PeakBytes int64   `json:"peak_memory_bytes"` // resident, with the mapped pages of the model
	// Evicted says that the model had also been dropped from the page cache, which takes Linux and a disk.
	Evicted bool `json:"cold_page_cache"`
}

// trial is one mode's run, as it is sent to the child.
type trial struct {
	Model        string
	Options      engine.Options
	Fingerprints string // the file to write

	Paths            []string
	Format, Encoding string
	Fields           corpus.Fields
	SkipRetweets     bool
	Workers          int
}

func newTrial(s *Setup, model string, kernels engine.Kernels, fingerprints string) trial {
	in := &s.Input
	t := trial{model, s.Options, fingerprints, in.Paths, in.Format, in.Encoding, in.Fields, in.SkipRetweets, in.Workers}
	t.Options.Kernels = kernels
	return t
}

func (t *trial) runIn(ctx context.Context, command []string) (f Figures, err error) {
	request, err := json.Marshal(t)
	if err != nil {
		return f, err
	}
	var complaint bytes.Buffer
	child := exec.CommandContext(ctx, command[0], command[1:]...)
	child.Stdin, child.Stderr = bytes.NewReader(request), &complaint
	reply, err := child.Output()
	if err != nil {
		return f, cmp.Or(context.Cause(ctx), fmt.Errorf("timing %s kernels: %w: %s", t.Options.Kernels, err, bytes.TrimSpace(complaint.Bytes())))
	}
	return f, json.Unmarshal(reply, &f)
}

// ServeTrial is the child's side of Compare. It takes the process's standard input and output.
func ServeTrial(ctx context.Context, stdin io.Reader, stdout io.Writer) error {
	var t trial
	if err := json.NewDecoder(stdin).Decode(&t); err != nil {
		return err
	}
	runtime.GOMAXPROCS(min(t.Workers, runtime.GOMAXPROCS(0))) // as the command does; 0 changes nothing
	figures, err := t.run(ctx)
	if err != nil {
		return err
	}
	return json.NewEncoder(stdout).Encode(figures)
}

func (t *trial) run(ctx context.Context) (f Figures, err error) {
	f.Evicted = measure.Evict(t.Model) == nil
	start := time.Now()
	model, err := engine.Open(t.Model, t.Options)
	if err != nil {
		return f, err
	}
	f.OpenMs = time.Since(start).Seconds() * 1000
	defer func() { err = errors.Join(err, model.Close()) }()
	if f.ColdRate, err = t.pass(ctx, model); err != nil {
		return f, err
	}
	const mostPasses, enough = 9, time.Second
	var warm measure.Series
	for start = time.Now(); len(warm) == 0 || len(warm) < mostPasses && time.Since(start) < enough; {
		rate, err := t.pass(ctx, model)
		if err != nil {
			return f, err
		}
		warm = append(warm, rate)
	}
	f.WarmRate = warm.Median()
	if f.PeakBytes, err = measure.OwnPeak(); err != nil {
		return f, fmt.Errorf("measuring memory: %w", err)
	}
	info, err := model.Info()
	f.ModelBytes = info.Bytes
	return f, err
}

// pass locates the input once, and returns documents a second.
func (t *trial) pass(ctx context.Context, model *engine.Model) (float64, error) {
	file, err := os.Create(t.Fingerprints)
	if err != nil {
		return 0, needsRoom(err)
	}
	defer file.Close()
	in := engine.Input{Paths: t.Paths, Options: corpus.Options{
		Format: t.Format, Encoding: t.Encoding, Fields: t.Fields, SkipRetweets: t.SkipRetweets, Workers: t.Workers,
	}}
	out, start := bufio.NewWriterSize(file, 64<<10), time.Now()
	summary, err := model.LocateEach(ctx, in, func(_ *engine.Document, e *engine.Estimate) error {
		_, err := out.Write(appendFingerprint(out.AvailableBuffer(), e))
		return err
	})
	seconds := max(time.Since(start), time.Microsecond).Seconds() // Windows' clock is coarse
	return float64(summary.Documents) / seconds, cmp.Or(err, out.Flush())
}

// fingerprint stands for an estimate, whose names follow from its point.
type fingerprint [8]byte

func appendFingerprint(dst []byte, e *engine.Estimate) []byte {
	bits := make([]byte, 0, 40)
	for _, value := range [...]float64{e.Lat, e.Lon, e.Confidence, e.RadiusKm, float64(e.Words)} {
		bits = binary.LittleEndian.AppendUint64(bits, math.Float64bits(value))
	}
	return binary.LittleEndian.AppendUint64(dst, xxhash.Sum64(bits))
}
