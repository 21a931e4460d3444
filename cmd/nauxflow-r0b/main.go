// Command nauxflow-r0b is the plugin for package r0b. nauxflow starts it.
package main

import (
	"github.com/nauxflow/nauxflow/sdk"
	"github.com/nauxflow/nauxflow/stages/r0b"
)

func main() { sdk.Serve(r0b.Operations()...) }
