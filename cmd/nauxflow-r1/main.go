// Command nauxflow-r1 is the plugin for package r1. nauxflow starts it.
package main

import (
	"github.com/nauxflow/nauxflow/sdk"
	"github.com/nauxflow/nauxflow/stages/r1"
)

func main() { sdk.Serve(r1.Operations()...) }
