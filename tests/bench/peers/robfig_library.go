// Times robfig/cron. See speed.py for the protocol. The operation "list" prints a million times instead.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/robfig/cron"
)

func processorSeconds() float64 {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}

func measure(count int, operation func(int)) float64 {
	start, calls := processorSeconds(), 0
	for rounds := 1; processorSeconds()-start < 0.1; rounds *= 2 {
		for call := 0; call < rounds*count; call++ {
			operation(call % count)
		}
		calls += rounds * count
	}
	return (processorSeconds() - start) * 1e9 / float64(calls)
}

func main() {
	file, _ := os.ReadFile(os.Args[2])
	texts := strings.Split(strings.TrimSpace(string(file)), "\n")
	zone, _ := time.LoadLocation(os.Args[3])
	base, _ := strconv.ParseInt(os.Args[4], 10, 64)
	var schedules []cron.Schedule
	for _, text := range texts {
		schedule, err := cron.ParseStandard(text)
		if err != nil {
			panic(err)
		}
		schedules = append(schedules, schedule)
	}
	state := uint32(1)
	randomStart := func() time.Time {
		state = state*1664525 + 1013904223
		return time.Unix(base+int64(state>>5), 0).In(zone)
	}

	switch os.Args[1] {
	case "parse":
		fmt.Println(measure(len(texts), func(i int) { cron.ParseStandard(texts[i]) }))
	case "next":
		fmt.Println(measure(len(texts), func(i int) { schedules[i].Next(randomStart()) }))
	case "step":
		fmt.Println(measure(len(texts), func(i int) {
			for step, at := 0, randomStart(); step < 100; step++ {
				at = schedules[i].Next(at)
			}
		}) / 100)
	case "list":
		out := bufio.NewWriter(os.Stdout)
		var line []byte
		for count, at := 0, time.Unix(base, 0).In(zone); count < 1000000; count++ {
			at = schedules[0].Next(at)
			line = append(at.AppendFormat(line[:0], time.RFC3339), '\n')
			out.Write(line)
		}
		out.Flush()
	}
}
