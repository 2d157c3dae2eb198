package corpus

import (
	"bytes"
	"errors"

	"geokde/engine/corpus/internal/pyliteral"
	"geokde/engine/internal/frame"
)

var errBrokenEvent = errors.New("the event's data is not whole JSON")

// serverEvents reads server-sent events, which is what curl saves of Mastodon's stream.
type serverEvents struct{ frame.Lines }

func isServerEvents(sample []byte) bool {
	for line := range bytes.Lines(sample) {
		switch field, value, _ := bytes.Cut(bytes.TrimSpace(line), []byte(":")); string(field) {
		case "data":
			if startsAsJSON(value) {
				return true
			}
		case "", "event", "id", "retry":
		default:
			return false
		}
	}
	return false
}

// Cut implements frame.Cutter. It keeps an event's name with its data.
func (e serverEvents) Cut(data []byte) int {
	end := e.Lines.Cut(data)
	if last := e.Lines.Cut(data[:max(0, end-1)]); bytes.HasPrefix(data[last:end], []byte("event:")) {
		return last
	}
	return end
}

func (serverEvents) parse(w *worker, b *batch) {
	j, data, check := w.jsonParser(b), b.chunk.Data, b.utf8Check()
	var name []byte
	for end := 0; end < len(data); {
		start := end
		line, size := frame.Line(data[start:])
		end += size
		field, value, _ := bytes.Cut(line, []byte(":"))
		switch value = bytes.TrimSpace(value); string(field) {
		case "", "id", "retry":
		case "event":
			name = value
		case "data":
			// As the same event comes over a WebSocket.
			j.copy = append(pyliteral.AppendString(append(j.copy[:0], `{"event":`...), name), `,"payload":`...)
			if name = nil; bytes.HasPrefix(value, []byte("{")) {
				j.copy = append(append(j.copy, value...), '}')
			} else {
				j.copy = append(pyliteral.AppendString(j.copy, value), '}')
			}
			if check.passes(start, end) && !j.readCopy(j.copy, start, end, false) {
				b.reject(start, end, errBrokenEvent)
			}
		default:
			b.reject(start, end, errBrokenEvent)
		}
	}
}
