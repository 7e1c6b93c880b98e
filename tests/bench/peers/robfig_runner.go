// robfig_runner EXPR PROGRAM starts PROGRAM on a six-field schedule, with robfig/cron.
package main

import (
	"log"
	"os"
	"os/exec"

	"github.com/robfig/cron"
)

func main() {
	runner := cron.New(cron.WithSeconds())
	_, err := runner.AddFunc(os.Args[1], func() {
		job := exec.Command(os.Args[2])
		job.Stdout = os.Stdout
		if err := job.Run(); err != nil {
			log.Fatal(err)
		}
	})
	if err != nil {
		log.Fatal(err)
	}
	runner.Run()
}
