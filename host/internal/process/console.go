package process

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/go-hclog"

	"github.com/nauxflow/nauxflow/host/internal/text"
)

const (
	floodSize   = 8 << 20 // of stdout and stderr together
	longestLine = 4 << 10
	tailLines   = 12
	mostRelayed = 1000 // log lines, unless the level is debug
)

// A console takes all that a process writes. It keeps the handshake and the end of
// stderr, and passes on log lines.
type console struct {
	log       hclog.Logger
	end       func(error)
	handshake chan string

	mutex          sync.Mutex
	total, relayed int
	greeted        bool
	out, err       []byte // unfinished lines
	last           []string
}

func newConsole(log hclog.Logger, end func(error)) *console {
	return &console{log: log, end: end, handshake: make(chan string, 1)}
}

type writerFunc func([]byte)

func (f writerFunc) Write(b []byte) (int, error) {
	f(b)
	return len(b), nil
}

func (c *console) stdout() io.Writer { return c.lines("stdout", &c.out, c.onStdout) }
func (c *console) stderr() io.Writer { return c.lines("stderr", &c.err, c.onStderr) }

func (c *console) lines(name string, partial *[]byte, take func(string)) io.Writer {
	return writerFunc(func(b []byte) {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.total += len(b)
		if c.total > floodSize {
			c.end(fault("floods its %s: it wrote more than %d MiB", name, floodSize>>20))
			return
		}
		for part := range bytes.Lines(b) {
			*partial = append(*partial, part[:min(len(part), longestLine-len(*partial))]...)
			if bytes.HasSuffix(part, []byte("\n")) {
				take(strings.TrimRight(string(*partial), "\r\n"))
				*partial = (*partial)[:0]
			}
		}
	})
}

func (c *console) onStdout(line string) {
	if !c.greeted {
		c.greeted = true
		c.handshake <- line
	} else if c.log.IsDebug() {
		c.log.Debug(text.Line(line))
	}
}

// hasGreeted reports whether the process got as far as its handshake.
func (c *console) hasGreeted() bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.greeted
}

// onStderr relays a line of hclog's JSON at its own level, and any other at debug.
func (c *console) onStderr(line string) {
	entry := logEntry{level: hclog.Debug, message: line}
	if parsed, ok := parseLogEntry(line); ok && c.relayed < mostRelayed {
		entry = parsed
		if !c.log.IsDebug() {
			c.relayed++
		}
	}
	if entry.level >= c.log.GetLevel() {
		entry.logTo(c.log)
	}
	if shown := entry.String(); strings.TrimSpace(shown) != "" {
		c.last = append(c.last[max(0, len(c.last)+1-tailLines):], shown)
	}
}

// A logEntry is one line that a stage logged.
type logEntry struct {
	level   hclog.Level
	message string
	fields  []logField
}

type logField struct{ key, value string }

func parseLogEntry(line string) (logEntry, bool) {
	var fields map[string]json.RawMessage
	if !strings.HasPrefix(line, "{") || json.Unmarshal([]byte(line), &fields) != nil || fields["@message"] == nil {
		return logEntry{}, false
	}
	entry := logEntry{level: hclog.LevelFromString(plain(fields["@level"])), message: plain(fields["@message"])}
	if entry.level < hclog.Trace || entry.level > hclog.Error {
		entry.level = hclog.Debug
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if !strings.HasPrefix(key, "@") {
			entry.fields = append(entry.fields, logField{key, plain(fields[key])})
		}
	}
	return entry, true
}

func (e logEntry) logTo(log hclog.Logger) {
	var pairs []any
	for _, field := range e.fields {
		pairs = append(pairs, text.Line(field.key), text.Line(field.value))
	}
	log.Log(e.level, text.Line(e.message), pairs...)
}

func (e logEntry) String() string {
	line := e.message
	for _, field := range e.fields {
		line += " " + field.key + "=" + field.value
	}
	return line
}

// plain returns a JSON string without its quotes, and any other value as it is.
func plain(value json.RawMessage) string {
	var s string
	if json.Unmarshal(value, &s) != nil {
		return string(value)
	}
	return s
}

// tail returns the last lines of stderr.
func (c *console) tail() string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	var lines []string
	for _, line := range append(slices.Clone(c.last), string(c.err)) {
		if line != "" {
			lines = append(lines, "  "+text.Cut(line, 200))
		}
	}
	return strings.Join(lines, "\n")
}
