// Command nauxflow-r0d is the plugin for package r0d. nauxflow starts it.
package main

import (
	"github.com/nauxflow/nauxflow/sdk"
	"github.com/nauxflow/nauxflow/stages/r0d"
)

func main() { sdk.Serve(r0d.Operations()...) }
