package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/nauxflow/nauxflow/host"
)

// The manual leaves these rules to --help, so a command that is renamed must not lose them.
func TestEachCommandsDetailsAreInItsHelp(t *testing.T) {
	help := map[string]string{}
	var collect func(*cobra.Command)
	collect = func(command *cobra.Command) {
		help[command.Name()] = command.Long
		for _, inner := range command.Commands() {
			collect(inner)
		}
	}
	collect((&cli{host: new(host.Host)}).root())
	for name, text := range details {
		if !strings.HasSuffix(help[name], text) {
			t.Errorf("the help of %s is %q", name, help[name])
		}
	}
}
