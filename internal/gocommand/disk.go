package gocommand

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"github.com/nauxflow/nauxflow/diag"
)

// FullDisk returns the true cause if err blames some Go for what a full disk did, and otherwise nil. The go command
// ends in the same way for both.
func FullDisk(err error) error {
	for _, d := range diag.From(err) {
		// Any other may quote the user's own code, which can say anything, even a secret.
		if !slices.Contains([]diag.Code{"GoCompile", "GoPackage", "GeneratedGo"}, d.Code) {
			continue
		}
		for line := range strings.Lines(d.Message + "\n" + cacheFault()) {
			if saysDiskIsFull(line) {
				return diag.New("DiskFull", "the go command cannot write: %.300s", strings.TrimSpace(line)).
					Try("make room on the disks of TMPDIR and of `go env GOCACHE`")
			}
		}
	}
	return nil
}

func saysDiskIsFull(line string) bool {
	signs := []string{"no space left on device", "quota exceeded", "not enough space on the disk"}
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(line, sign) })
}

// cacheFault says why Go's build cache takes no more, or is empty. The go command ignores a failed write there, and
// then reports that some sound package is missing.
var cacheFault = sync.OnceValue(func() string {
	printed, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		return ""
	}
	probe, err := os.CreateTemp(strings.TrimSpace(string(printed)), "nauxflow-probe-")
	if err == nil {
		_, err = probe.Write(make([]byte, 1<<20))
		err = errors.Join(err, probe.Close(), os.Remove(probe.Name()))
	}
	if err != nil {
		return err.Error()
	}
	return ""
})
