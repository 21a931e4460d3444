// Command nauxflow-r0a is the plugin for package r0a. nauxflow starts it.
package main

import (
	"github.com/nauxflow/nauxflow/sdk"
	"github.com/nauxflow/nauxflow/stages/r0a"
)

func main() { sdk.Serve(r0a.Operations()...) }
