// Command logs counts the lines of its input by their level. It knows nothing of nauxflow.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"regexp"
)

var linePattern = regexp.MustCompile(`^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d (INFO|WARN|ERROR) [a-z]+: `)

// level returns that of a line such as "2026-03-01 09:30:00 WARN cache: nearly full".
func level(line string) string {
	if groups := linePattern.FindStringSubmatch(line); groups != nil {
		return groups[1]
	}
	return "other"
}

func main() {
	counts := map[string]int{}
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		counts[level(lines.Text())]++
	}
	if err := lines.Err(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(counts)
}
