// Package unused is in no build of the command.
package unused
