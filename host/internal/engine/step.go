package engine

import (
	"context"
	"maps"
	"strings"
	"time"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/process"
	"github.com/nauxflow/nauxflow/host/internal/quota"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// mostStartedEarly bounds the processes of one graph that wait for their inputs.
const mostStartedEarly = 10

func (x *Execution) limits(step *plan.Step, provider *plan.Provider) quota.Limits {
	return x.engine.Limits.Or(step.Limits).Or(provider.Limits).Or(x.Limits).Or(quota.DefaultLimits())
}

// run takes a step from waiting to done. If early is set, its process starts while
// earlier steps work, once it is clear that the cache will not serve.
func (x *Execution) run(ctx context.Context, step *plan.Step, early bool) {
	r := x.results[step]
	for _, provider := range step.Providers {
		call := Call{Step: step, Limits: x.limits(step, provider), Status: Skipped}
		if r.err == nil {
			if call.Plugin, r.err = provider.Load(); r.err != nil {
				call.Status, r.err = Failed, plan.Blame(step.Stage, r.err)
			}
		}
		r.calls = append(r.calls, call)
	}
	if r.err != nil {
		return
	}
	if x.Cached && step.Validator == nil {
		_, _ = r.calls[0].Plugin.Fingerprint() // while earlier steps work; lookUp reports any error
	}
	var started *process.Process
	start := x.missed
	if step.Validator != nil {
		start = closed
	}
	for needs := step.Needs; len(needs) > 0; {
		if !early {
			start = nil
		}
		select {
		case <-start:
			started, early = r.calls[0].Plugin.Start(ctx, r.calls[0].Limits), false
			defer started.Close()
		case <-x.results[needs[0]].done:
			if x.results[needs[0]].outputs == nil {
				return
			}
			needs = needs[1:]
		}
	}
	x.engine.slots <- struct{}{}
	defer func() { <-x.engine.slots }()
	r.outputs, r.err = x.work(ctx, step, started)
}

var closed = func() chan struct{} {
	c := make(chan struct{})
	close(c)
	return c
}()

func (x *Execution) work(ctx context.Context, step *plan.Step, started *process.Process) (first map[string]*artifact, err error) {
	r := x.results[step]
	r.inputs = map[string]*artifact{}
	for port, input := range step.Inputs {
		if r.inputs[port], err = x.resolve(input, r.calls[0].Limits); err != nil {
			return nil, err
		}
	}
	for i := range r.calls {
		call, began := &r.calls[i], time.Now()
		x.observe(call, Running)
		outputs, status, err := x.call(ctx, call, started)
		call.Time, started = time.Since(began), nil
		if x.observe(call, status); err != nil {
			return nil, x.placeInFile(step, plan.Blame(step.Stage, err))
		}
		if i == 0 {
			first = outputs
		}
	}
	return first, nil
}

func (x *Execution) observe(call *Call, status Status) {
	if call.Status = status; x.engine.Observe != nil {
		x.engine.Observe(x.Label, *call)
	}
}

func (x *Execution) call(ctx context.Context, call *Call, p *process.Process) (map[string]*artifact, Status, error) {
	step, r := call.Step, x.results[call.Step]
	if step.Validator == nil {
		if outputs, hit := x.lookUp(call); hit {
			return outputs, Cached, nil
		}
		x.miss()
	} else {
		go hashesOf(r.inputs) // while the validator works
	}
	if p == nil {
		p = call.Plugin.Start(ctx, call.Limits)
	}
	defer p.Close()
	outputs, err := p.Run(step.Signature, bytesOf(r.inputs))
	if problem.ClassOf(err) == problem.Refused {
		return nil, Refused, err
	}
	if err == nil && step.Validator != nil {
		err = checkVerdict(step, outputs["verdict"], r.inputs)
	}
	if err != nil {
		return nil, Failed, err
	}
	return artifactsOf(outputs), Ran, nil
}

// checkVerdict holds a validator's word to the bytes that the host itself sent and hashed.
func checkVerdict(step *plan.Step, file []byte, inputs map[string]*artifact) error {
	if v, err := canon.DecodeVerdict(file); err != nil || v.Validator != step.Run || !maps.Equal(v.Inputs, hashesOf(inputs)) {
		return diag.New("StageFailed", "its output is not a verdict on the inputs that it was given").Try("a validator in Go makes its verdict with canon.Admit")
	}
	return nil
}

// resolve returns the artifact of an input whose step has succeeded.
func (x *Execution) resolve(input config.Input, limits quota.Limits) (*artifact, error) {
	switch {
	case input.Stage != "":
		return x.results[x.Graph.Step(input.Ref)].outputs[input.Port], nil
	case input.Port != "":
		return x.inputs[input.Port], nil
	case input.File != "":
		var err error
		if input.Bytes, err = text.ReadBytes(input.File, int64(limits.Output)); err != nil {
			return nil, problem.Rewrite(err, func(d *diag.Diagnostic) { d.Place = input.Place })
		}
	}
	return artifactsOf(map[string][]byte{"": input.Bytes})[""], nil
}

// placeInFile shows the line that a stage names in a file that it was given.
func (x *Execution) placeInFile(step *plan.Step, err error) error {
	return problem.Rewrite(err, func(d *diag.Diagnostic) {
		input, line := step.Inputs[d.Place.Artifact], d.Place.Line
		if d.Place.File != "" || input.File == "" {
			return
		}
		d.Place.File = input.File
		for content := range strings.Lines(text.Of(x.results[step].inputs[d.Place.Artifact].bytes)) {
			if line--; line == 0 {
				d.Place.Snippet = diag.PlaceIn("", content, 0).Snippet
			}
		}
	})
}
