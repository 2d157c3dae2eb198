package locate

import (
	"geokde/engine/internal/token"
	"geokde/format"
)

// Keys are those of the last call of Queries, each with the word that it counted as: its own, or its stem.
func (w *Worker) Keys() (*token.Batch, []format.Word) { return &w.batch, w.words }
