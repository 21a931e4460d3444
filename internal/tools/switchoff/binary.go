package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// hook is added to the instrumented package. SWITCHOFF holds a site and its value.
// A change that makes a loop endless, or memory grow without bound, ends the tests
// long before their time runs out.
const hook = `
import (
	"fmt"
	"os"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

var switchoffSite, switchoffValue = func() (site int, value bool) {
	fmt.Sscan(os.Getenv("SWITCHOFF"), &site, &value)
	return site, value
}()

var switchoffUses atomic.Int64

func switchoffHook(site int, value bool) bool {
	if site != switchoffSite || value == switchoffValue {
		return value
	}
	if switchoffUses.Add(1) > 20_000_000 {
		os.Exit(1)
	}
	return switchoffValue
}

func init() {
	go func() {
		memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
		for range time.Tick(20 * time.Millisecond) {
			metrics.Read(memory)
			if memory[0].Value.Uint64() > 1<<30 {
				fmt.Println("the tests take more than 1 GiB")
				os.Exit(1)
			}
		}
	}()
}
`

// A testBinary holds a package's tests, with every change behind a switch.
type testBinary struct {
	path, folder, run string
	timeout           time.Duration
}

// buildTests builds the tests in a scratch folder, and sees that they pass unchanged.
func buildTests(scratch string, l *list, sources map[string][]byte) (*testBinary, error) {
	overlay, err := writeOverlay(scratch, sources)
	if err != nil {
		return nil, err
	}
	folder, err := filepath.Abs(l.tests)
	if err != nil {
		return nil, err
	}
	b := &testBinary{path: filepath.Join(scratch, "tests.exe"), folder: folder, run: l.run, timeout: 10 * time.Minute}
	build := exec.Command("go", "test", "-c", "-vet=off", "-overlay", overlay, "-o", b.path)
	build.Dir = folder
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building the tests: %w\n%s", err, output)
	}

	start := time.Now()
	output, err := b.command(change{}).CombinedOutput()
	if err != nil || strings.Contains(string(output), "no tests to run") {
		return nil, fmt.Errorf("with no change, the tests must run and pass:\n%s", output)
	}
	b.timeout = 20*time.Second + 20*time.Since(start)
	return b, nil
}

// writeOverlay returns the file that has the go command read sources in place of the real files.
func writeOverlay(scratch string, sources map[string][]byte) (string, error) {
	replace := map[string]string{}
	for path, source := range sources {
		replace[path] = filepath.Join(scratch, fmt.Sprint(len(replace), ".go"))
		if err := os.WriteFile(replace[path], source, 0o644); err != nil {
			return "", err
		}
	}
	text, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	if err != nil {
		return "", err
	}
	path := filepath.Join(scratch, "overlay.json")
	return path, os.WriteFile(path, text, 0o644)
}

func (b *testBinary) command(c change) *exec.Cmd {
	cmd := exec.Command(b.path, "-test.short", "-test.failfast",
		"-test.run="+b.run, "-test.timeout="+b.timeout.String())
	cmd.Dir = b.folder
	cmd.Env = append(os.Environ(), fmt.Sprintf("SWITCHOFF=%d %t", c.site, c.value))
	return cmd
}

// passWith reports whether the tests pass after a change.
func (b *testBinary) passWith(c change) (bool, error) {
	err := b.command(c).Run()
	if _, failed := errors.AsType[*exec.ExitError](err); failed {
		return false, nil
	}
	return err == nil, err
}
