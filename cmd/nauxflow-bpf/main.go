// Command nauxflow-bpf is the plugin for package bpf. nauxflow starts it.
package main

import (
	"github.com/nauxflow/nauxflow/sdk"
	"github.com/nauxflow/nauxflow/stages/bpf"
)

func main() { sdk.Serve(bpf.Operations()...) }
