// Command nauxflow-fleet talks to S3 and Temporal for nauxflow, which starts it. It is not a plugin.
// docs/fleet.md describes it.
package main

import (
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/nauxflow/nauxflow/internal/relay"
	"github.com/nauxflow/nauxflow/internal/relay/server"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 || os.Args[1] != relay.Argument {
		log.Print("nauxflow-fleet is started by the nauxflow of the same release; see `nauxflow worker --help`")
		os.Exit(2)
	}
	// Ctrl-C reaches both programs, and nauxflow then needs this one to stop the workers' work.
	signal.Ignore(os.Interrupt, syscall.SIGTERM, syscall.SIGPIPE)
	if err := server.Serve(os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}
