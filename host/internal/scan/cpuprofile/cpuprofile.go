// Package cpuprofile reads a pprof CPU profile as stacks of Go functions.
package cpuprofile

import (
	"bytes"
	"net/url"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/internal/gosrc/lazy"
)

// A Sample is one stack, and its share of the profile's time.
type Sample struct {
	// Stack starts with the outermost call. It includes the calls that were inlined.
	Stack []Frame
	Share float64
}

// A Frame is a call of a declared function, or of a function literal within it.
type Frame struct {
	// Function is "import/path.Name" or "import/path.Type.Method". The path of a command is "main".
	Function string
	// File is as it was where the program was built.
	File string
}

const largestFile = 1 << 30

// HowToMake is the hint for a profile that is of no use.
const HowToMake = "make one with `go test -bench . -cpuprofile cpu.pprof`, or fetch /debug/pprof/profile from the " +
	"program while it is busy"

// Read returns the samples of the profile in a file. There is at least one.
func Read(path string) ([]Sample, error) {
	if strings.Contains(path, "://") {
		return nil, problem.Invalid.Wrap(diag.New("BadProfile", "%s is a URL, and nauxflow fetches nothing", path).
			Try("save the profile first, as with `curl -o cpu.pprof URL`, and name that file"))
	}
	content, err := text.ReadBytes(path, largestFile)
	if err != nil {
		return nil, err
	}
	if len(content) == 0 {
		return nil, bad("%s is empty; a program writes its profile only when it calls pprof.StopCPUProfile", path)
	}
	parsed, err := profile.Parse(bytes.NewReader(content))
	if err != nil {
		return nil, bad("%s is not a pprof profile, or is cut short (%.200v)", path, err)
	}
	var measures []string
	for _, measure := range parsed.SampleType {
		measures = append(measures, measure.Type)
	}
	// Go's own profiles have both. One that was converted from another tool's may only count samples.
	column := max(slices.Index(measures, "cpu"), slices.Index(measures, "samples"))
	if column < 0 {
		return nil, bad("%s is not a CPU profile: it measures %.200s", path, strings.Join(measures, ", "))
	}
	samples := samplesOf(parsed, column)
	if len(samples) == 0 {
		return nil, bad("%s has no samples: the program was idle, or ended within 10 ms", path)
	}
	return samples, nil
}

func bad(format string, args ...any) error {
	return problem.Invalid.Wrap(diag.New("BadProfile", format, args...).Try("%s", HowToMake))
}

func samplesOf(parsed *profile.Profile, column int) (samples []Sample) {
	frames := map[*profile.Function]Frame{}
	for _, function := range parsed.Function {
		frames[function] = Frame{Function: declaredName(function.Name), File: function.Filename}
	}
	total := 0.0
	for _, sample := range parsed.Sample {
		if sample.Value[column] <= 0 {
			continue
		}
		var stack []Frame
		for _, location := range slices.Backward(sample.Location) {
			for _, line := range slices.Backward(location.Line) {
				stack = append(stack, frames[line.Function])
			}
		}
		samples = append(samples, Sample{Stack: stack, Share: float64(sample.Value[column])})
		total += float64(sample.Value[column])
	}
	for i := range samples {
		samples[i].Share /= total
	}
	return samples
}

// decoration matches what the compiler adds to a declared name: type arguments, the marks of a pointer receiver, and
// the endings that it gives to literals and wrappers.
var decoration = lazy.Pattern(`\[.*\]|\(\*|\)|(\.(func|gowrap|deferwrap)?\d+|-range\d+|-fm)+$`)

func declaredName(symbol string) string {
	name := decoration().ReplaceAllString(symbol, "")
	// The linker escapes a dot in the last element of an import path.
	if unescaped, err := url.PathUnescape(name); err == nil {
		return unescaped
	}
	return name
}
