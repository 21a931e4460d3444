// Command nauxflow-r0c is the plugin for package r0c. nauxflow starts it.
package main

import (
	"github.com/nauxflow/nauxflow/sdk"
	"github.com/nauxflow/nauxflow/stages/r0c"
)

func main() { sdk.Serve(r0c.Operations()...) }
