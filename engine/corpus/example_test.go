package corpus_test

import (
	"context"
	"fmt"
	"strings"

	"geokde/engine/corpus"
)

func ExampleRead() {
	opts := corpus.Options{Stdin: strings.NewReader("id,text\n17,\"Rain, again\"\n18,Sun at last\n")}
	newWorker := func() func(context.Context, []corpus.Document, *[]byte) error {
		return func(_ context.Context, docs []corpus.Document, out *[]byte) error {
			*out = (*out)[:0]
			for _, doc := range docs {
				*out = fmt.Appendf(*out, "%s has %d bytes\n", doc.ID, len(doc.Text))
			}
			return nil
		}
	}
	emit := func(out *[]byte) error {
		_, err := fmt.Print(string(*out))
		return err
	}
	summary, err := corpus.Read(context.Background(), []string{corpus.Stdin}, opts, newWorker, emit)
	fmt.Println(summary.Documents, err)
	// Output:
	// 17 has 11 bytes
	// 18 has 11 bytes
	// 2 <nil>
}
