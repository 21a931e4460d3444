package process

import (
	"errors"
	"io"
	"regexp"
	"slices"

	"github.com/dustin/go-humanize"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/internal/wire"
	"github.com/nauxflow/nauxflow/sdk"
)

// begin starts the clock, and waits for the handshake. It reports whether the process lives.
func (p *Process) begin() bool {
	p.firstCall.Do(func() { close(p.called) })
	<-p.ready
	return p.life.Err() == nil
}

// Describe asks for the plugin's operations, and closes the process.
func (p *Process) Describe() ([]sdk.Signature, error) {
	defer p.Close()
	if !p.begin() {
		return nil, p.failure()
	}
	response, err := p.stage.Describe(p.life, &wire.DescribeRequest{})
	if err != nil {
		return nil, p.callFailed(err)
	}
	var signatures []sdk.Signature
	for _, op := range response.GetOperations() {
		signatures = append(signatures, sdk.Signature{
			Name: op.GetName(), Summary: op.GetSummary(),
			Inputs: portsOf(op.GetInputs()), Outputs: portsOf(op.GetOutputs()),
		})
	}
	return signatures, nil
}

func portsOf(described []*wire.Port) (ports []sdk.Port) {
	for _, p := range described {
		ports = append(ports, sdk.Port{Name: p.GetName(), Kind: sdk.Kind(p.GetKind()), Optional: p.GetOptional()})
	}
	return ports
}

// Run does one operation. The error of a refusal is of the class problem.Refused.
func (p *Process) Run(op sdk.Signature, inputs sdk.Artifacts) (sdk.Artifacts, error) {
	if !p.begin() {
		return nil, p.failure()
	}
	stream, err := p.stage.Run(p.life)
	if err != nil {
		return nil, p.callFailed(err)
	}
	go func() { // an error here shows in Recv
		_ = stream.Send(&wire.RunRequest{Part: &wire.RunRequest_Operation{Operation: op.Name}})
		_ = wire.Send(inputs, func(c *wire.Chunk) error {
			return stream.Send(&wire.RunRequest{Part: &wire.RunRequest_Input{Input: c}})
		})
		_ = stream.CloseSend()
	}()
	r := reply{op: op, outputs: wire.Receiver{Room: p.limits.Output}}
	for {
		response, err := stream.Recv()
		switch {
		case errors.Is(err, io.EOF):
			if err := p.readWarnings(stream.Trailer()); err != nil {
				return nil, p.badReply(err)
			}
			outputs, err := r.finish()
			if problem.ClassOf(err) != problem.Failed {
				return outputs, err
			}
			return nil, p.badReply(err)
		case err != nil:
			return nil, p.callFailed(err)
		}
		if err := r.add(response); err != nil {
			return nil, p.badReply(err)
		}
	}
}

func (p *Process) callFailed(err error) error {
	if s := status.Convert(err); s.Code() == codes.Unavailable {
		p.broke(fault("dropped its connection: %s", text.Cut(s.Message(), 500)))
	} else {
		p.end(fault("failed: %s", text.Cut(s.Message(), 500)))
	}
	return p.failure()
}

func (p *Process) badReply(err error) error {
	if errors.Is(err, wire.ErrTooLarge) {
		p.end(pastLimit("returned more than", "output", humanize.IBytes(p.limits.Output)))
	} else {
		p.end(fault("gave a bad reply: %v", err))
	}
	return p.failure()
}

// A reply is every output, or else one refusal.
type reply struct {
	op      sdk.Signature
	outputs wire.Receiver
	started bool
	refusal diag.List
}

var codeForm = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]{0,79}$`)

func (r *reply) add(response *wire.RunResponse) error {
	chunk := response.GetOutput()
	switch {
	case r.refusal != nil || chunk == nil && r.started:
		return errors.New("a refusal must be the only message")
	case chunk == nil:
		return r.refuse(response.GetRefusal().List())
	}
	r.started = true
	if !slices.ContainsFunc(r.op.Outputs, func(p sdk.Port) bool { return p.Name == chunk.GetName() }) {
		return errors.New("it has the extra output " + text.Cut(chunk.GetName(), 80))
	}
	return r.outputs.Add(chunk)
}

// refuse keeps a stage's diagnostics, cut to a size that a person can read.
func (r *reply) refuse(refusal diag.List) error {
	const mostDiagnostics, longestText, longestArtifact, longestNode = 50, 2000, 80, 64 << 10
	badCode := func(d diag.Diagnostic) bool { return !codeForm.MatchString(string(d.Code)) }
	if len(refusal) == 0 || slices.ContainsFunc(refusal, badCode) {
		return errors.New("a refusal needs a diagnostic, with a code of letters and digits")
	}
	for _, d := range refusal[:min(len(refusal), mostDiagnostics)] {
		d.Message, d.Hint = text.Cut(d.Message, longestText), text.Cut(d.Hint, longestText)
		d.Place.Artifact = text.Cut(d.Place.Artifact, longestArtifact)
		d.Place.Budget = text.Cut(d.Place.Budget, longestArtifact)
		d.Place.Node = text.Cut(d.Place.Node, longestNode)
		r.refusal = append(r.refusal, d)
	}
	return nil
}

func (r *reply) finish() (sdk.Artifacts, error) {
	if r.refusal != nil {
		return nil, problem.Refused.Wrap(r.refusal)
	}
	outputs, err := r.outputs.Artifacts()
	if err != nil {
		return nil, err
	}
	for _, port := range r.op.Outputs {
		if _, ok := outputs[port.Name]; !ok {
			return nil, errors.New("the output " + port.Name + " is missing")
		}
	}
	return outputs, nil
}
