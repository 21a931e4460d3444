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
	// The signals are caught and not ignored, since a credential_process would go on ignoring them.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGTERM, syscall.SIGPIPE)
	// AWS's SDK gives a credential_process os.Stdin, from which it could take nauxflow's requests.
	requests := os.Stdin
	nothing, err := os.Open(os.DevNull)
	if err != nil {
		log.Fatal(err)
	}
	os.Stdin = nothing
	if err := server.Serve(requests, os.Stdout); err != nil {
		log.Fatal(err)
	}
}
