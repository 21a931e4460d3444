// Command nauxflow-lightgbm is the plugin for package lightgbm. nauxflow starts it.
package main

import (
	"github.com/nauxflow/nauxflow/sdk"
	"github.com/nauxflow/nauxflow/stages/lightgbm"
)

func main() { sdk.Serve(lightgbm.Operations()...) }
