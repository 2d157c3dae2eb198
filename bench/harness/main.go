// Harness writes workloads for benchmarks.
package main

import (
	"context"
	"log"
	"os"
)

func main() {
	if len(os.Args) < 2 || os.Args[1] != "workload" {
		log.Fatal("usage: harness workload [flags] [CORPUS...] > FILE")
	}
	if err := writeWorkload(context.Background(), os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}
