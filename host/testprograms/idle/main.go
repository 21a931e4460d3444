// Command idle is the floor of a benchmark. It starts plugins one after another, as the
// host would, and gives them no work.
package main

import (
	"context"
	"log"
	"os"

	"github.com/hashicorp/go-hclog"

	"github.com/nauxflow/nauxflow/host/internal/process"
	"github.com/nauxflow/nauxflow/host/internal/quota"
)

func main() {
	runner := process.NewRunner(hclog.NewNullLogger(), false)
	for _, name := range os.Args[1:] {
		plugin, err := runner.Load(process.Source{Name: name, Stock: true})
		if err != nil {
			log.Fatal(err)
		}
		if _, err := plugin.Start(context.Background(), quota.DefaultLimits()).Describe(); err != nil {
			log.Fatal(err)
		}
	}
	runner.Close()
}
