package session

import (
	"context"
	"fmt"
	"strings"
	"sync"
)

// A console keeps the end of what a program prints.
type console struct {
	// flooded is done once the program has printed more than limit since the console was cleared.
	flooded context.Context
	flood   context.CancelFunc
	limit   int

	mutex   sync.Mutex
	text    []byte
	printed int
}

func newConsole(limit int) *console {
	c := &console{limit: limit}
	c.flooded, c.flood = context.WithCancel(context.Background())
	return c
}

func (c *console) clear() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.text, c.printed = nil, 0
}

func (c *console) Write(text []byte) (int, error) {
	const kept = 256 << 10
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.printed += len(text)
	if c.printed > c.limit {
		c.flood()
	}
	c.text = append(c.text, text...)
	if len(c.text) > 2*kept {
		c.text = c.text[len(c.text)-kept:]
	}
	return len(text), nil
}

// cause returns the line that best says why the program ended, after a colon.
func (c *console) cause() string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	cause := ""
	for line := range strings.Lines(strings.TrimSpace(string(c.text))) {
		cause = fmt.Sprintf(": %.500s", strings.TrimSpace(line))
		if strings.Contains(line, "all goroutines are asleep") {
			return ": it would hang, because all its goroutines wait for ever"
		}
		if strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
			break
		}
	}
	return cause
}
