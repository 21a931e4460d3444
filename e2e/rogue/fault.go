//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"time"

	"golang.org/x/sys/unix"
	"google.golang.org/grpc"

	"github.com/nauxflow/nauxflow/internal/wire"
	"github.com/nauxflow/nauxflow/sdk"
)

func sleep() { time.Sleep(time.Hour) }

func flood(to *os.File) {
	for block := bytes.Repeat([]byte("x"), 1<<16); ; {
		_, _ = to.Write(block)
	}
}

func announce(line string) {
	fmt.Fprintln(stdout, line)
	sleep()
}

// dawdle takes half a second, and leaves a file to show that it has begun.
func dawdle() {
	check(os.WriteFile("dawdling", nil, 0o600))
	for range 50 {
		time.Sleep(10 * time.Millisecond)
	}
}

// starts go wrong before the handshake.
var starts = map[string]func(args []string){
	"slow-start":    func([]string) { dawdle() },
	"exit-at-start": func([]string) { os.Exit(0) },
	"silent":        func([]string) { sleep() },
	"long-line":     func([]string) { flood(stdout) },
	"announce":      func(args []string) { announce(args[0]) },
	"announce-link": func(args []string) {
		if os.Symlink(args[0], "link") != nil {
			check(os.WriteFile("link", nil, 0o600))
		}
		announce("1|1|unix|link|grpc")
	},
	"not-grpc": func([]string) {
		listener := must(net.Listen("unix", "socket"))
		go announce("1|1|unix|socket|grpc")
		_, _ = must(listener.Accept()).Write([]byte("this is not HTTP/2, nor anything like it"))
		sleep()
	},
	"raw": func(args []string) {
		server, listener := grpc.NewServer(), must(net.Listen("unix", "socket"))
		wire.RegisterStageServer(server, rawStage{reply: replies[args[0]]})
		go announce("1|1|unix|socket|grpc")
		check(server.Serve(listener))
	},
}

var kept [][]byte

// faults go wrong during a call.
var faults = map[string]func(){
	"crash": func() { go panic("rogue \x1b]0;crashes"); sleep() },
	"panic": func() { panic("rogue panics") },
	"exit":  func() { os.Exit(0) },
	"slow":  dawdle,
	"hang":  sleep,
	"spin": func() {
		for began := time.Now(); time.Since(began) < time.Hour; {
			continue
		}
	},
	"stop":          func() { check(unix.Kill(os.Getpid(), unix.SIGSTOP)); sleep() },
	"fork":          func() { check(exec.Command("/bin/sleep", "3600").Start()); sleep() },
	"flood-stdout":  func() { flood(stdout) },
	"flood-stderr":  func() { flood(stderr) },
	"flood-by-grpc": func() { flood(os.Stdout) },
	"eat": func() {
		for {
			kept = append(kept, bytes.Repeat([]byte{1}, 1<<20))
		}
	},
	"eat-shared": func() {
		for i := 0; ; i++ {
			file := must(os.Create(fmt.Sprint(i)))
			check(file.Truncate(8 << 20))
			shared := must(unix.Mmap(int(file.Fd()), 0, 8<<20, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED))
			for at := 0; at < len(shared); at += 4096 {
				shared[at] = 1
			}
		}
	},
	// Exec from another thread than the first sheds the parent-death signal.
	"escape": func() {
		_ = unix.Close(4)
		_ = unix.Prctl(unix.PR_SET_PDEATHSIG, 0, 0, 0, 0)
		if unix.Gettid() == os.Getpid() {
			runtime.LockOSThread()
		}
		go func() { check(unix.Exec("/bin/sleep", []string{"escaped", "3600"}, os.Environ())) }()
		sleep()
	},
}

// A rawStage answers r0b.evaluate with messages that the sdk would never send.
type rawStage struct {
	wire.UnimplementedStageServer
	reply func(send func(*wire.RunResponse) error)
}

func (rawStage) Describe(context.Context, *wire.DescribeRequest) (*wire.DescribeResponse, error) {
	op := &wire.Operation{Name: "r0b.evaluate", Outputs: []*wire.Port{{Name: "record", Kind: string(sdk.KindRecord)}}}
	for _, port := range sdk.Stock(op.GetName()).Inputs {
		op.Inputs = append(op.Inputs, &wire.Port{Name: port.Name, Kind: string(port.Kind)})
	}
	return &wire.DescribeResponse{Operations: []*wire.Operation{op}}, nil
}

func (s rawStage) Run(stream wire.Stage_RunServer) error {
	s.reply(stream.Send)
	return nil
}

func chunk(name string, size uint64, length int) *wire.RunResponse {
	return &wire.RunResponse{Part: &wire.RunResponse_Output{Output: &wire.Chunk{
		Name: name, Size: size, Data: make([]byte, length),
	}}}
}

func refusal(codes ...string) *wire.RunResponse {
	r := &wire.Refusal{}
	for _, code := range codes {
		r.Diagnostics = append(r.Diagnostics, &wire.Diagnostic{Code: code})
	}
	return &wire.RunResponse{Part: &wire.RunResponse_Refusal{Refusal: r}}
}

func sends(messages ...*wire.RunResponse) func(func(*wire.RunResponse) error) {
	return func(send func(*wire.RunResponse) error) {
		for _, m := range messages {
			_ = send(m)
		}
	}
}

func forever(m *wire.RunResponse) func(func(*wire.RunResponse) error) {
	return func(send func(*wire.RunResponse) error) {
		for send(m) == nil {
			continue
		}
	}
}

var replies = map[string]func(func(*wire.RunResponse) error){
	"missing":       sends(),
	"extra":         sends(chunk("record", 1, 1), chunk("bonus", 1, 1)),
	"short":         sends(chunk("record", 9, 1)),
	"huge-message":  sends(chunk("record", 8<<20, 8<<20)),
	"both":          sends(chunk("record", 1, 1), refusal("No")),
	"empty-refusal": sends(refusal()),
	"endless":       forever(chunk("record", 1<<20, 1<<20)),
	"endless-empty": forever(chunk("record", 1, 0)),
	"vast":          forever(chunk("record", 1<<60, 1<<20)),
}
