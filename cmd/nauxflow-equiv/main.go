// Command nauxflow-equiv is the plugin for package equiv. nauxflow starts it.
package main

import (
	"github.com/nauxflow/nauxflow/sdk"
	"github.com/nauxflow/nauxflow/stages/equiv"
)

func main() { sdk.Serve(equiv.Operations()...) }
