// Answers questions about robfig/cron, which Kubernetes uses. See compare.py for the protocol.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/robfig/cron"
)

func main() {
	for input := bufio.NewScanner(os.Stdin); input.Scan(); fmt.Println() {
		parts := strings.Split(input.Text(), "\t")
		schedule, err := cron.ParseStandard(parts[0])
		if err != nil {
			fmt.Print("refused")
			continue
		}
		zone, _ := time.LoadLocation(parts[1])
		after, _ := strconv.ParseInt(parts[2], 10, 64)
		count, _ := strconv.Atoi(parts[3])
		for at := schedule.Next(time.Unix(after, 0).In(zone)); count > 0 && !at.IsZero(); at = schedule.Next(at) {
			fmt.Print(at.Unix(), " ")
			count--
		}
	}
}
