package main

import (
	"time"

	"geokde/kernels"
)

// doors times the other ways in and out, each beside plain locate on the same posts.
func doors(l *lab) {
	const patience = 7 * time.Second
	l.table("Job", "Time", "Speed", "Time against plain `locate`")
	door := func(name string, prepare func() job) {
		l.row(name, func() []string {
			r := l.contest(patience, l.onDumps(prepare()), l.onDumps(l.plain()))
			return []string{r[0].duration(), figure(r[0].speed()) + " posts/s", ratio(r[1], r[0])}
		})
	}
	door("`--no-fit`", func() job { return l.plain("--no-fit") })
	door("`count --by region`", func() job { return l.command(append([]string{"count", "--by", "region"}, l.dumps()...)...) })
	door("`--top 3`", func() job { return l.plain("--top", "3") })
	door("The library's `LocateAll`", func() job { return job{args: append([]string{l.self, "locate-all"}, l.dumps()...)} })
	door("`--by-user --no-mentions`", func() job { return l.plain("--by-user", "--no-mentions") })
	door("`--by-user`, with mentions", func() job { return l.plain("--by-user") })
	for _, format := range [][2]string{{"CSV", "csv"}, {"JSON Lines", "jsonl"}, {"Parquet", "parquet"}} {
		door("From "+format[0], func() job { return l.locate(starter, l.dumpsAs(format[1])) })
	}
	door("From gzipped TSV", func() job {
		j := l.locate(starter)
		for _, path := range l.dumps() {
			j.args = append(j.args, l.gzipped(path))
		}
		return j
	})
	door("`-o out.parquet`", func() job { return l.plain("-o", l.scratch(".parquet")) })
	for _, set := range kernels.InstructionSets() {
		if set != kernels.InstructionSet() {
			door("`GEOKDE_ISA="+set+"`", func() job {
				j := l.plain()
				j.env = []string{"GEOKDE_ISA=" + set}
				return j
			})
		}
	}
}
