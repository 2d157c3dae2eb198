package resume

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"geokde/format/atomicfile"
)

// Job is one input and its output.
type Job struct {
	Input  string
	Output string
	folder *Folder
}

// record says what an output was made from. It holds the output's checksum, so
// it vouches for no other file, wherever a kill fell. It holds no time of the
// run, so a resumed folder equals an unbroken one.
type record struct {
	Source  source          `json:"source"`
	Output  content         `json:"output"`
	Summary json.RawMessage `json:"summary"`
}

type source struct {
	Input       string `json:"input"` // as spelled, since generated ids hold it; quoted, as it need not be UTF-8
	Bytes       int64  `json:"bytes"`
	Modified    int64  `json:"modified_ns"`
	Ends        uint32 `json:"ends_crc32"`
	Fingerprint string `json:"fingerprint"`
}

// content is the length and checksum of the bytes written to it.
type content struct {
	Bytes int64  `json:"bytes"`
	CRC   uint32 `json:"crc32"`
}

func (c *content) Write(p []byte) (int, error) {
	c.Bytes += int64(len(p))
	c.CRC = crc32.Update(c.CRC, crc32.IEEETable, p)
	return len(p), nil
}

// Finished reports whether the output is whole and up to date. If so, it
// decodes what was given to Commit into summary, which is a pointer.
func (j Job) Finished(summary any) bool {
	data, err := os.ReadFile(j.recordPath())
	var earlier record
	if err != nil || json.Unmarshal(data, &earlier) != nil {
		return false
	}
	if now, err := j.source(); err != nil || now != earlier.Source {
		return false
	}
	if now, err := contentOf(j.Output); err != nil || now != earlier.Output {
		return false
	}
	return json.Unmarshal(earlier.Summary, summary) == nil
}

// Output is a job's output under way. An earlier one stays whole until Commit.
type Output struct {
	job    Job
	file   *atomicfile.File
	record record
}

// Create starts the output. Call it before reading the input, so that a change
// during the reading is seen by the next run. Defer Discard, and end with Commit.
func (j Job) Create() (*Output, error) {
	from, err := j.source()
	if err != nil {
		return nil, err
	}
	if err := atomicfile.CheckDistinct(j.Output, j.Input); err != nil {
		return nil, err
	}
	file, err := atomicfile.CreateAmongMany(j.Output)
	if err != nil {
		return nil, err
	}
	return &Output{job: j, file: file, record: record{Source: from}}, nil
}

// Write appends to the output, unbuffered.
func (o *Output) Write(p []byte) (int, error) {
	n, err := o.file.Write(p)
	_, _ = o.record.Output.Write(p[:n])
	return n, err
}

// Commit puts the output in place and marks the job finished. The summary is
// kept as JSON, and should hold nothing that varies between runs, such as time.
func (o *Output) Commit(summary any) (err error) {
	if o.record.Summary, err = json.Marshal(summary); err != nil {
		return fmt.Errorf("summary of %s: %w", o.job.Input, err)
	}
	data, err := json.Marshal(o.record)
	if err != nil {
		return err
	}
	// A record that a crash cuts short or loses only has its job done again, so it need not wait for the disk.
	if err := os.WriteFile(o.job.recordPath(), append(data, '\n'), 0o666); err != nil {
		return err
	}
	return o.file.Commit()
}

// Discard abandons the output. After Commit it does nothing.
func (o *Output) Discard() { o.file.Discard() }

func (j Job) recordPath() string {
	return filepath.Join(j.folder.resolved, recordFolder, filepath.Base(j.Output)+".done")
}

// source describes the input without reading it all. The checksum of its ends
// catches most changes that keep the size and the time.
func (j Job) source() (source, error) {
	const endBytes = 64 << 10
	file, err := os.Open(j.Input)
	if err != nil {
		return source{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return source{}, err
	}
	var ends content
	buffer := make([]byte, min(info.Size(), endBytes))
	for _, offset := range []int64{0, info.Size() - int64(len(buffer))} {
		n, err := file.ReadAt(buffer, offset)
		if err != nil && !errors.Is(err, io.EOF) {
			return source{}, err
		}
		_, _ = ends.Write(buffer[:n])
	}
	return source{fmt.Sprintf("%+q", j.Input), info.Size(), info.ModTime().UnixNano(), ends.CRC, j.folder.fingerprint}, nil
}

func contentOf(path string) (content, error) {
	var c content
	file, err := os.Open(path)
	if err != nil {
		return c, err
	}
	defer file.Close()
	_, err = io.Copy(&c, file)
	return c, err
}
