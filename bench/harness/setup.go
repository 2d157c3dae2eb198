package main

import (
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"geokde/kernels"
)

func setup(l *lab) {
	l.table("What", "Used")
	corpora := "Synthetic stand-ins"
	if l.data != "" {
		corpora = "Real posts"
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
		{"Corpora", fmt.Sprintf("%s; workloads at scale %g", corpora, l.scale)},
	} {
		l.row(fact[0], func() []string { return fact[1:] })
	}
}
