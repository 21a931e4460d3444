// Package sdk is what a plugin author imports. A plugin is a program whose main
// function calls [Serve] with its operations:
//
//	func main() {
//		sdk.Serve(sdk.Operation{Signature: sdk.Stock("r0b.evaluate"), Run: evaluate})
//	}
//
// stage.proto, beside this file, is the protocol itself, for other languages.
// Package sdktest tests operations.
package sdk

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/wire"
)

// Serve offers operations to the host that started this process, until the host
// ends it. Started by anything else, the process says so and exits.
func Serve(operations ...Operation) {
	// go-plugin is about to replace os.Stderr with a pipe that a crash would cut off.
	s := &server{operations: operations, stderr: os.Stderr}
	s.log = hclog.New(&hclog.LoggerOptions{
		Output: s.stderr, JSONFormat: true, Level: hclog.LevelFromString(os.Getenv("NAUXFLOW_LOG")),
	})
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: plugin.HandshakeConfig{
			ProtocolVersion: wire.ProtocolVersion, MagicCookieKey: wire.CookieKey, MagicCookieValue: wire.CookieValue,
		},
		Plugins: plugin.PluginSet{wire.PluginName: &wire.Plugin{Stage: s}},
		Logger:  s.log,
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			options = append(options, grpc.StaticStreamWindowSize(wire.Window), grpc.StaticConnWindowSize(wire.Window))
			return grpc.NewServer(options...)
		},
	})
}

type server struct {
	wire.UnimplementedStageServer
	operations []Operation
	log        hclog.Logger
	stderr     io.Writer
}

func (s *server) Describe(context.Context, *wire.DescribeRequest) (*wire.DescribeResponse, error) {
	ports := func(ports []Port) (described []*wire.Port) {
		for _, p := range ports {
			described = append(described, &wire.Port{Name: p.Name, Kind: string(p.Kind), Optional: p.Optional})
		}
		return described
	}
	response := &wire.DescribeResponse{}
	for _, op := range s.operations {
		response.Operations = append(response.Operations,
			&wire.Operation{Name: op.Name, Summary: op.Summary, Inputs: ports(op.Inputs), Outputs: ports(op.Outputs)})
	}
	return response, nil
}

func (s *server) Run(stream wire.Stage_RunServer) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			// The host shows the end of stderr, so that must be where the panic was.
			_, _ = io.WriteString(s.stderr, innermostFrames(string(debug.Stack())))
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	first, err := stream.Recv()
	if err != nil {
		return err
	}
	i := slices.IndexFunc(s.operations, func(op Operation) bool { return op.Name == first.GetOperation() })
	if i < 0 {
		return status.Errorf(codes.Unimplemented, "this plugin does not offer %s", first.GetOperation())
	}
	inputs, err := receive(stream)
	if err != nil {
		return err
	}
	s.log.Debug("running", "operation", first.GetOperation(), "inputs", len(inputs))
	ctx, warnings := CollectWarnings(hclog.WithContext(stream.Context(), s.log))
	outputs, err := s.operations[i].Run(ctx, inputs)
	trailer, trailerErr := wire.TrailerOf(warnings())
	if trailerErr != nil {
		return trailerErr
	}
	stream.SetTrailer(trailer)
	if refusal := diag.From(err); len(refusal) > 0 {
		return stream.Send(&wire.RunResponse{Part: &wire.RunResponse_Refusal{Refusal: wire.RefusalOf(refusal)}})
	}
	if err != nil {
		return err
	}
	return wire.Send(outputs, func(c *wire.Chunk) error {
		return stream.Send(&wire.RunResponse{Part: &wire.RunResponse_Output{Output: c}})
	})
}

// innermostFrames returns the few frames of a stack trace that led to its panic.
func innermostFrames(stack string) string {
	const linesPerFrame, frames = 2, 6
	_, fromPanic, _ := strings.Cut(stack, "\npanic(")
	lines := strings.SplitAfter(fromPanic, "\n")
	lines = lines[min(linesPerFrame, len(lines)):] // the first frame is panic's own
	return strings.Join(lines[:min(frames*linesPerFrame, len(lines))], "")
}

func receive(stream wire.Stage_RunServer) (Artifacts, error) {
	inputs := wire.Receiver{Room: math.MaxInt} // the host sets this process's limits
	for {
		request, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return inputs.Artifacts()
		}
		if err == nil {
			err = inputs.Add(request.GetInput())
		}
		if err != nil {
			return nil, err
		}
	}
}
