// Command nauxflow-golower is the plugin for package golower. nauxflow starts it.
package main

import (
	"github.com/nauxflow/nauxflow/sdk"
	"github.com/nauxflow/nauxflow/stages/golower"
)

func main() { sdk.Serve(golower.Operations()...) }
