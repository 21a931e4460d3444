package load

// Package os tells a logger of each file that it opens or looks at, which is how `go test` knows what a test depends
// on. To learn what a job's values were read from, the helper program is run once more with such a logger.

// OpenedMarker starts a line of the logger's, which then has a quoted path.
const OpenedMarker = "\x00nauxflow-opened "

// loggerText is a file of the package that starts the helper. It is initialized as soon as that package's imports are.
const loggerText = `package start

import (
	"os"
	"path/filepath"
	"strconv"
	_ "unsafe"
)

//go:linkname setLogger internal/testlog.SetLogger
func setLogger(interface {
	Getenv(string)
	Stat(string)
	Open(string)
	Chdir(string)
})

type logger struct{}

var report, folder = os.Stderr, ""

func (logger) Getenv(string)     {}
func (logger) Chdir(name string) { folder = absolute(name) }
func (l logger) Stat(name string) { l.Open(name) }
func (logger) Open(name string)  { report.WriteString("\n" + MARKER + strconv.Quote(absolute(name)) + "\n") }

func absolute(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(folder, name)
}

var _ = func() bool { setLogger(logger{}); return true }()
`
