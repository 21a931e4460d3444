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

// A testBinary holds the tests of one suite, with every change behind a switch.
type testBinary struct {
	suite
	path, scratch string
	timeout       time.Duration
	// had has a line for each value that a site had while the tests ran unchanged.
	had map[string]bool
}

// buildTests builds a suite in a scratch folder.
func buildTests(scratch, overlay string, s suite) (*testBinary, error) {
	scratch, err := os.MkdirTemp(scratch, "")
	if err != nil {
		return nil, err
	}
	b := &testBinary{suite: s, path: filepath.Join(scratch, "tests.exe"), scratch: scratch, timeout: 20 * time.Minute}
	build := exec.Command("go", "test", "-c", "-vet=off", "-ldflags=-s -w", "-overlay", overlay, "-o", b.path)
	build.Dir = s.folder
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building the tests of %s: %w\n%s", s.folder, err, output)
	}
	return b, nil
}

// runUnchanged sees that the tests pass with no change. It learns how long they take, and which values each site has.
func (b *testBinary) runUnchanged() error {
	log := filepath.Join(b.scratch, "log")
	if err := os.WriteFile(log, nil, 0o600); err != nil {
		return err
	}
	cmd := b.command(change{})
	cmd.Env = append(cmd.Env, "SWITCHOFF_LOG="+log)
	start := time.Now()
	output, err := cmd.CombinedOutput()
	if err != nil || strings.Contains(string(output), "no tests to run") {
		return fmt.Errorf("with no change, the tests of %s must run and pass:\n%s", b.folder, output)
	}
	// A test that runs out of time counts as failed, so a busy machine must not be enough for that.
	b.timeout = 20*time.Second + 5*time.Since(start)

	logged, err := os.ReadFile(log)
	b.had = map[string]bool{}
	for line := range strings.Lines(string(logged)) {
		b.had[strings.TrimSpace(line)] = true
	}
	return err
}

// reaches reports whether the tests ever give a change's site the other value. If not, it makes no difference to them.
func (b *testBinary) reaches(c change) bool { return b.had[fmt.Sprint(c.site, !c.value)] }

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
	cmd := exec.Command(b.path, fmt.Sprint("-test.short=", !b.isLong), "-test.failfast",
		"-test.run="+b.run, "-test.timeout="+b.timeout.String())
	cmd.Dir = b.folder
	// Tests that crash leave their temporary files behind.
	cmd.Env = append(os.Environ(), fmt.Sprintf("SWITCHOFF=%d %t", c.site, c.value), "TMPDIR="+b.scratch)
	return cmd
}

// passWith reports whether the tests pass after a change.
func (b *testBinary) passWith(c change) (bool, error) {
	if !b.reaches(c) {
		return true, nil
	}
	err := b.command(c).Run()
	if _, failed := errors.AsType[*exec.ExitError](err); failed {
		return false, nil
	}
	return err == nil, err
}
