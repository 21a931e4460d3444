package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// Progress is stderr. On a terminal it keeps a live line below all that is written.
type Progress struct {
	to    io.Writer
	width int

	mutex       sync.Mutex
	running     map[string]bool
	done, total int
	shown       bool
}

// NewProgress wraps stderr.
func NewProgress(to io.Writer) *Progress {
	return &Progress{to: to, width: text.Width(to), running: map[string]bool{}}
}

// Write takes whole lines.
func (p *Progress) Write(b []byte) (int, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.erase()
	return p.to.Write(b)
}

func (p *Progress) erase() {
	if p.shown {
		_, _ = io.WriteString(p.to, "\r\x1b[K")
		p.shown = false
	}
}

// Follow shows the calls that observe is told of, for some number of specializations, until stop is called.
// Without a terminal it logs a line as each call ends, for debugging.
func (p *Progress) Follow(log hclog.Logger, total int) (observe func(label string, c plan.Call), stop func()) {
	if p.width == 0 {
		observe = func(label string, c plan.Call) {
			if c.Status != plan.Running {
				log.Debug(string(c.Status), "specialization", text.Line(label),
					"stage", c.Step, "time", c.Time.Round(100*time.Microsecond))
			}
		}
		return observe, func() {}
	}
	p.total = total
	observe = func(label string, c plan.Call) {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		key := label + " " + c.Step
		if c.Status == plan.Running {
			p.running[key] = true
		} else {
			delete(p.running, key)
		}
	}
	quit, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		tick := time.NewTicker(100 * time.Millisecond)
		defer tick.Stop()
		for began := time.Now(); ; {
			p.draw(time.Since(began))
			select {
			case <-tick.C:
			case <-quit:
				_, _ = p.Write(nil)
				return
			}
		}
	}()
	return observe, func() {
		close(quit)
		<-ended
	}
}

// Finished counts one specialization.
func (p *Progress) Finished() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.done++
}

func (p *Progress) draw(elapsed time.Duration) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	running := strings.Join(slices.Sorted(maps.Keys(p.running)), ", ")
	line := fmt.Sprintf("[%d/%d] %.1fs  %s", p.done, p.total, elapsed.Seconds(), running)
	p.erase()
	_, _ = io.WriteString(p.to, text.Cut(text.Line(line), max(p.width-4, 0)))
	p.shown = true
}
