package corpus

import (
	"errors"
	"io"
	"io/fs"
	"strings"

	"geokde/engine/corpus/internal/timestamp"
	"geokde/engine/corpus/internal/unpack"
	"geokde/engine/internal/frame"
	"geokde/engine/internal/ordered"
)

// source is a file or an archive member. Once opened, it has either members or chunks.
type source struct {
	name     string
	entry    unpack.Entry
	parent   *source
	several  bool // it is not the run's only file
	idPrefix string

	content *unpack.Content
	members unpack.Archive
	chunks  chunker
	parser  parser
	borrows bool // documents point into their chunk
	byRows  bool // it has no lines

	dateOrder timestamp.Order

	// The rest belongs to the schedule.
	place       *ordered.Place // of its last batch; earlier ones, and members, go ahead of that
	busy        bool           // a worker is reading it
	lent        bool           // a member is reading from its stream
	exhausted   bool
	openMembers int
	queue       []*batch
	numbered    int   // batches in the queue that know their first number
	count       int64 // records that have taken a number
}

// A chunker yields the chunks of a file, each in the given buffer if it fits.
type chunker interface {
	Next(buffer []byte) frame.Chunk
}

// A parser fills a batch from its chunk. Workers call it at the same time.
type parser interface {
	parse(w *worker, b *batch)
}

func (s *source) nextMember() *source {
	entry, ok := s.members.Next()
	if !ok {
		return nil
	}
	inArchive := s.parent != nil
	member := &source{name: entry.Name, entry: entry, parent: s, several: s.several || inArchive && !entry.Sole}
	if rest, ok := strings.CutPrefix(entry.Name, Stdin); ok && (rest == "" || rest[0] == '/') {
		member.name = "stdin" + rest
	}
	if member.several {
		member.idPrefix = member.name + ":"
	}
	return member
}

// open finds out what s holds. If it cannot be used, b says why.
func (s *source) open(w *worker, b *batch) {
	if s.several && isHousekeeping(s.name) || s.parent.parent != nil && unpack.IsHidden(strings.TrimPrefix(s.name, s.parent.name)) {
		b.refusal = foreignError("its name says that it holds no posts")
		return
	}
	var err error
	if s.content, err = s.entry.Open(); err != nil {
		var pathError *fs.PathError
		if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
			err = frame.Explain(io.ErrUnexpectedEOF)
		} else if errors.As(err, &pathError) && pathError.Path == s.name {
			err = pathError.Err
		} else if errors.Is(err, unpack.ErrOfficeFile) && !promisesData(s.name) {
			err = foreignError(err.Error())
		}
		b.refusal = err
		return
	}
	if s.members = s.content.Archive; s.members == nil {
		b.refusal = s.recognize(w, b)
	}
}

// read puts the next chunk into b. A file that was refused or is empty has one, with nothing in it.
func (s *source) read(w *worker, b *batch) {
	if s.chunks == nil {
		b.chunk.Last = true
		return
	}
	buffer := &w.input
	if s.borrows {
		buffer = &b.input
	}
	b.chunk = s.chunks.Next(*buffer)
	*buffer = b.chunk.Data
}

func (s *source) parse(w *worker, b *batch) {
	if len(b.chunk.Data) > 0 {
		s.parser.parse(w, b)
	}
	if b.chunk.Err != nil {
		b.rejectRecord(b.chunk.Lost, len(b.chunk.Data), b.chunk.Err)
	}
	b.summary.Documents = int64(len(b.docs))
}

// exhaust notes that nothing more is read from s, and closes it and the archives that were only kept for it.
func (s *source) exhaust() {
	s.exhausted = true
	for ; s != nil && s.exhausted && s.openMembers == 0; s = s.parent {
		if s.content != nil {
			s.content.Close()
		}
		s.content, s.members, s.chunks = nil, nil, nil // their buffers are not counted as held
		if s.parent != nil {
			s.parent.openMembers--
			s.parent.lent = s.parent.lent && !s.entry.Exclusive
		}
		s.entry = unpack.Entry{}
	}
}
