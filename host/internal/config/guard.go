package config

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/nauxflow/nauxflow/diag"
)

// HCL has no limits of its own, and a short expression can take any time or memory. Whether a
// file passes these must not depend on the machine's load. So work is measured by the bytes
// allocated, which nearly every step of HCL does, and memory by the bytes that are in use.
const (
	maxAllocated = 4 << 30
	maxHeld      = 256 << 20
	// maxProcessorTime is for the few steps that allocate nothing. Allocating all that is
	// allowed takes a fraction of it.
	maxProcessorTime = time.Minute
	// Each limit grows by as much again for so many specializations, or so many bytes of HCL.
	instancesPerAllowance = 50_000
	bytesPerAllowance     = 4 << 20
)

const useStaticFile = "simplify it, or keep bulk data in a static_file, which has no such limit"

func tooComplex(format string, args ...any) diag.Diagnostic {
	return diag.New("HCLLimit", format, args...).Try(useStaticFile)
}

// guarded runs work until it ends or passes a limit. Go cannot stop it, so in that
// case it runs on until the command exits.
func (l *loader) guarded(work func()) error {
	const interval = 5 * time.Millisecond
	meter, done := newMeter(), make(chan error, 1)
	go func() {
		defer func() { done <- l.stoppedBy(recover()) }()
		work()
	}()
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		finished := false
		var err error
		select {
		case err = <-done:
			finished = true
		case <-ticker.C:
		}
		if err != nil {
			return err
		}
		if l.parsing.Load() {
			// The size of a file bounds what parsing it takes. Its peak is brief, and whether
			// a tick fell on it must not decide anything.
			continue
		}
		// Work is checked at the end too, so that the moment of a tick cannot matter.
		if passed, ok := meter.passed(l.allowance()); ok {
			return l.here(passed)
		}
		if finished {
			return nil
		}
	}
}

// allowance returns the multiple of the limits that a file of this size gets.
func (l *loader) allowance() float64 {
	allowance := 1 + float64(l.instances.Load())/instancesPerAllowance
	for _, content := range l.contents {
		allowance += float64(len(content)) / bytesPerAllowance
	}
	return allowance
}

// stoppedBy returns the error for what the work panicked with, if anything.
func (l *loader) stoppedBy(cause any) error {
	switch cause := cause.(type) {
	case nil:
		return nil
	case diag.List:
		return cause
	}
	// cty panics on some values that users can write.
	if l.hasSecrets.Load() {
		cause = withheld
	}
	return l.here(diag.New("BadHCL", "this cannot be evaluated: %.200v", cause).Try("check the types of its values"))
}

// here places a diagnostic at what is being evaluated.
func (l *loader) here(d diag.Diagnostic) error {
	if at := l.current.Load(); at != nil {
		d.Place = l.place(*at)
	}
	return d
}

// evaluating notes the place for [loader.here].
func (l *loader) evaluating(at hcl.Range) { l.current.Store(&at) }

// A meter measures what the process has used since it was made.
type meter struct {
	start     heap
	processor time.Duration
	// collected is the size of the heap after the meter last had it collected.
	collected int64
}

type heap struct {
	// allocated only grows. size includes garbage.
	allocated, size int64
}

func readHeap() heap {
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(samples)
	return heap{int64(samples[0].Value.Uint64()), int64(samples[1].Value.Uint64())}
}

func newMeter() *meter { return &meter{start: readHeap(), processor: processorTime()} }

// passed returns the limit that has been passed, given a multiple of the usual allowance.
func (m *meter) passed(allowance float64) (diag.Diagnostic, bool) {
	mostAllocated, mostHeld := int64(allowance*maxAllocated), int64(allowance*maxHeld)
	mostTime := time.Duration(allowance * float64(maxProcessorTime))
	switch {
	case readHeap().allocated-m.start.allocated > mostAllocated:
		return tooComplex("evaluating the file takes too much work: it allocates over %d MiB", mostAllocated>>20), true
	case m.holdsMoreThan(mostHeld):
		return tooComplex("evaluating the file takes more than %d MiB", mostHeld>>20), true
	case processorTime()-m.processor > mostTime:
		return tooComplex("evaluating the file takes more than %v of processor time", mostTime), true
	}
	return diag.Diagnostic{}, false
}

// holdsMoreThan never counts garbage, whose amount depends on when the collector last ran.
func (m *meter) holdsMoreThan(most int64) bool {
	const betweenCollections = 32 << 20
	before := readHeap()
	if before.size-m.start.size <= most || before.size < m.collected+betweenCollections {
		return false
	}
	runtime.GC()
	after := readHeap()
	// What was allocated meanwhile survives a collection, whether or not it is in use.
	m.collected = after.size - (after.allocated - before.allocated)
	return m.collected-m.start.size > most
}

var eagerCollection sync.Mutex

// collectEagerly has the runtime give back garbage as it is made, until the result is called.
// HCL's lexer grows one list of tokens, whose old copies come to several times its size.
func collectEagerly() (stop func()) {
	eagerCollection.Lock()
	before := debug.SetMemoryLimit(-1) // which only reads it
	debug.SetMemoryLimit(min(before, readHeap().size+maxHeld))
	return func() {
		debug.SetMemoryLimit(before)
		eagerCollection.Unlock()
	}
}
