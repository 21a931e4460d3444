// Command nauxflow-b0 is the plugin for package b0. nauxflow starts it.
package main

import (
	"github.com/nauxflow/nauxflow/sdk"
	"github.com/nauxflow/nauxflow/stages/b0"
)

func main() { sdk.Serve(b0.Operations()...) }
