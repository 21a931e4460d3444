// Package library stands for one in the module cache, whose source is not rewritten.
package library

import (
	"log/slog"
	"os"
)

// Log has kept the standard output since before the helper started.
var Log = slog.New(slog.NewJSONHandler(os.Stdout, nil))

func init() { Log.Info("starting") }

func Quit(n int) int {
	if n == 77 {
		os.Exit(4)
	}
	return n
}

func IsMagic(data []byte) bool {
	return len(data) > 40 && string(data[8:13]) == "MAGIC" && int(data[30])<<8|int(data[31]) == 0xbeef
}
