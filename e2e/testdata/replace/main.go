// This command is built with `nauxflow go`.
package main

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
)

// first is initialized by a replaced function.
var first = score(1)

func main() {
	switch strings.Join(os.Args[1:], " ") {
	case "divide":
		score(0)
	case "-tags echo":
		io.Copy(os.Stdout, os.Stdin)
	case "wait":
		interrupts := make(chan os.Signal, 1)
		signal.Notify(interrupts, os.Interrupt)
		fmt.Println("waiting", os.Getpid())
		<-interrupts
		fmt.Println("interrupted")
	default:
		t := &tally{}
		var adder interface{ Add(...int) } = t
		adder.Add(0, 2)
		fmt.Println(first, score(13), t.total, depth(4), early, late(), label(), rescues(), separator(0))
	}
}

func rescues() (rescued bool) {
	defer rescue(&rescued, true)
	panic("to be recovered")
}
