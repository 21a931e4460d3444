// Command nauxflow-gogen is the plugin for package gogen. nauxflow starts it.
package main

import (
	"github.com/nauxflow/nauxflow/sdk"
	"github.com/nauxflow/nauxflow/stages/gogen"
)

func main() { sdk.Serve(gogen.Operations()...) }
