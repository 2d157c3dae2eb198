package main

import (
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"geokde/kernels"
)

func hardware(l *lab) {
	l.table("Setup", `Times are of the whole process, pinned to one core unless a row says otherwise, with its output thrown away.
A figure is a median; ±x% is half the range of the runs, and their number follows in brackets.`, "What", "Used")
	corpora := "Synthetic stand-ins, for which the targets were not set"
	if l.data != "" {
		corpora = "Real tweets"
	}
	memory := none
	if info, err := os.ReadFile("/proc/meminfo"); err == nil {
		var kB float64
		if _, err := fmt.Sscanf(string(info), "MemTotal: %g", &kB); err == nil {
			memory = figure(kB/(1<<20)) + " GiB"
		}
	}
	cpu := &cpuid.CPU
	for _, fact := range [][2]string{
		{"CPU", fmt.Sprintf("%s (family %d, model %d), %d logical cores, %d a physical core", cpu.BrandName, cpu.Family, cpu.Model, runtime.NumCPU(), cpu.ThreadsPerCore)},
		{"Memory", memory},
		{"System", runtime.GOOS + "/" + runtime.GOARCH + ", " + runtime.Version()},
		{"Kernels", kernels.InstructionSet()},
		{"Program", strings.TrimSpace(l.output(l.command("--version")))},
		{"Corpora", corpora},
		{"Workloads", fmt.Sprintf("The head of one post joined to the tail of another, from a corpus's -dev and -test files; seed %d, scale %g", seed, l.scale)},
	} {
		l.row(fact[0], func() []string { return fact[1:] })
	}
}
