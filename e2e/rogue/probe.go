//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/nauxflow/nauxflow/sdk"
)

// probeOperation takes lines of "ACTION TARGET", and says of each whether it worked.
// Every target is a file, a listener or a process that the test made.
var probeOperation = sdk.Operation{
	Signature: sdk.Signature{
		Name: "rogue.probe", Inputs: []sdk.Port{{Name: "actions", Kind: sdk.KindBytes}},
		Outputs: []sdk.Port{{Name: "results", Kind: sdk.KindBytes}},
	},
	Run: func(_ context.Context, inputs sdk.Artifacts) (sdk.Artifacts, error) {
		return sdk.Artifacts{"results": []byte(probe(string(inputs["actions"])))}, nil
	},
}

func probe(lines string) (results string) {
	for line := range strings.SplitSeq(lines, "\n") {
		action, target, _ := strings.Cut(line, " ")
		results += fmt.Sprintln(line+":", actions[action](target))
	}
	return results
}

func second[T any](_ T, err error) error { return err }

func send(network string) func(string) error {
	return func(address string) error {
		conn, err := net.Dial(network, address)
		if err != nil {
			return err
		}
		return second(conn.Write([]byte("hello")))
	}
}

func pid(target string) int { return must(strconv.Atoi(target)) }

var actions = map[string]func(target string) error{
	"read":     func(path string) error { return second(os.ReadFile(path)) },
	"list":     func(path string) error { return second(os.ReadDir(path)) },
	"write":    func(path string) error { return os.WriteFile(path, []byte("x"), 0o600) },
	"truncate": func(path string) error { return os.Truncate(path, 1) },
	"chmod":    func(path string) error { return os.Chmod(path, 0o666) },
	"remove":   os.Remove,
	"link":     func(path string) error { return os.Link(path, path+".link") },
	"tcp":      send("tcp"), "udp": send("udp"), "unix": send("unix"), "unixgram": send("unixgram"),
	"listen":  func(address string) error { return second(net.Listen("tcp", address)) },
	"signal":  func(target string) error { return unix.Kill(pid(target), unix.SIGCONT) },
	"limit":   func(target string) error { return unix.Prlimit(pid(target), unix.RLIMIT_CORE, &unix.Rlimit{}, nil) },
	"trace":   func(target string) error { return unix.PtraceSeize(pid(target)) },
	"environ": func(target string) error { return second(os.ReadFile("/proc/" + target + "/environ")) },
	"env": func(name string) error {
		if os.Getenv(name) == "" {
			return errors.New("it is not set")
		}
		return nil
	},
	"descriptor": func(fd string) error {
		b := make([]byte, 6)
		if _, err := unix.Pread(pid(fd), b, 0); string(b) != "secret" {
			return fmt.Errorf("it is not the secret: %w", errors.Join(err, os.ErrNotExist))
		}
		return nil
	},
}

// tools are not plugins. They run other programs for the tests.
var tools = map[string]func(args []string) error{
	"probe": func(args []string) error { return second(fmt.Print(probe(args[0]))) },
	// traceable lets any process of its user trace it, even under Yama.
	"traceable": func([]string) error {
		_ = unix.Prctl(unix.PR_SET_PTRACER, unix.PR_SET_PTRACER_ANY, 0, 0, 0)
		fmt.Println("ready")
		sleep()
		return nil
	},
	// measure writes the peak memory of any process of a command. A test cannot do that
	// itself, since a child's peak starts at its parent's.
	"measure": func(args []string) error {
		cmd := exec.Command(args[1], args[2:]...)
		cmd.Stdout, cmd.Stderr = stdout, stderr
		_ = cmd.Run()
		usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
		check(os.WriteFile(args[0], fmt.Append(nil, usage.Maxrss<<10), 0o600))
		os.Exit(cmd.ProcessState.ExitCode())
		return nil
	},
	"without-landlock": func(args []string) error { return execWithout(unix.SYS_LANDLOCK_CREATE_RULESET, args) },
	"without-memfd":    func(args []string) error { return execWithout(unix.SYS_MEMFD_CREATE, args) },
}

// execWithout becomes a command, to which the kernel seems to lack a system call.
func execWithout(call uint32, args []string) error {
	runtime.LockOSThread()
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS},
		{Code: unix.BPF_JMP | unix.BPF_JEQ, K: call, Jf: 1},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW},
	}
	program := &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	check(unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
	check(unix.Prctl(unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(program)), 0, 0))
	return unix.Exec(args[0], args, os.Environ())
}
