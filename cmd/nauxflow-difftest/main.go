// Command nauxflow-difftest is the plugin for package difftest. nauxflow starts it.
package main

import (
	"github.com/nauxflow/nauxflow/sdk"
	"github.com/nauxflow/nauxflow/stages/difftest"
)

func main() { sdk.Serve(difftest.Operations()...) }
