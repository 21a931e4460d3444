package engine

import (
	"context"
	"errors"
	"time"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/host/internal/gate"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/process"
	"github.com/nauxflow/nauxflow/host/internal/stock"
	"github.com/nauxflow/nauxflow/sdk"
)

// mostStartedEarly bounds the processes of one plan that wait for their inputs.
const mostStartedEarly = 10

// A stepRun is one step on its way from waiting to done.
type stepRun struct {
	*Execution
	index  int
	step   plan.Step
	result *plan.StepResult
	// plugins has one for each of the step's providers.
	plugins []*process.Plugin
	// startedEarly is the first plugin's process, if it was started while earlier steps worked.
	startedEarly *process.Process
}

func (x *Execution) runStep(ctx context.Context, index int) {
	s := &stepRun{Execution: x, index: index, step: x.request.Plan.Steps[index], result: &x.Result.Steps[index]}
	err := plan.Blame(s.step.Name, s.step.Signature.Name, s.run(ctx))
	s.result.Class, s.result.Diagnostics = problem.ClassOf(err), problem.Diagnostics(err)
	if s.startedEarly != nil {
		s.startedEarly.Close()
	}
}

func (s *stepRun) run(ctx context.Context) error {
	if err := s.loadPlugins(); err != nil {
		return err
	}
	if s.mayBeCached() {
		_, _ = s.plugins[0].Fingerprint() // hashes it while earlier steps work; fromCache reports any error
	}
	if !s.awaitInputs(ctx) {
		return nil
	}
	s.engine.slots <- struct{}{}
	defer func() { <-s.engine.slots }()

	inputs := s.request.Plan.Resolve(s.step.Inputs, s.Result)
	if s.fromOffer() || s.fromCache(inputs) {
		return nil
	}
	if !s.step.Trusted() {
		s.noteMissed()
	}
	return s.callAll(ctx, inputs)
}

func (s *stepRun) loadPlugins() error {
	for _, provider := range s.step.Providers {
		call := plan.Call{Step: s.step.Name, Operation: s.step.Signature.Name, Provider: provider, Status: plan.Skipped}
		s.result.Calls = append(s.result.Calls, call)
	}
	for i, provider := range s.step.Providers {
		plugin, err := s.engine.Plugins.Load(provider.Plugin)
		if err != nil {
			s.result.Calls[i].Status = plan.Failed
			return err
		}
		s.plugins = append(s.plugins, plugin)
	}
	if len(s.plugins) == 0 {
		return errors.New("the plan names no plugin for it")
	}
	return nil
}

// awaitInputs reports whether every step that this one needs has succeeded. While it waits, it starts the plugin as
// soon as that is likely to be needed, since starting takes longer than most steps do.
func (s *stepRun) awaitInputs(ctx context.Context) bool {
	start := s.missed
	switch {
	case s.index >= mostStartedEarly:
		start = nil
	case s.step.Trusted():
		start = make(chan struct{})
		close(start)
	}
	needs := s.needs()
	for len(needs) > 0 {
		select {
		case <-start:
			s.startedEarly, start = s.plugins[0].Start(ctx, s.step.Providers[0].Limits), nil
		case <-s.done[needs[0]]:
			if s.Result.Steps[needs[0]].Outputs == nil {
				return false
			}
			needs = needs[1:]
		}
	}
	return true
}

// needs lists the positions of the earlier steps whose outputs this one takes.
func (s *stepRun) needs() []int {
	var needs []int
	for _, ref := range s.step.Inputs {
		from := s.request.Plan.Index(ref.Step)
		if from >= 0 && from < s.index {
			needs = append(needs, from)
		}
	}
	return needs
}

// callAll has each provider do the step, and keeps the first one's outputs if all succeed.
func (s *stepRun) callAll(ctx context.Context, inputs map[string]canon.Hash) error {
	var first sdk.Artifacts
	for i := range s.plugins {
		call := &s.result.Calls[i]
		s.observe(call, plan.Running)
		began := time.Now()
		outputs, err := s.call(ctx, i, inputs)
		call.Time = time.Since(began)
		s.observe(call, statusOf(err))
		if err != nil {
			return err
		}
		if i == 0 {
			first = outputs
		}
	}
	s.result.Outputs = s.request.Artifacts.PutAll(first)
	return nil
}

func (s *stepRun) call(ctx context.Context, provider int, inputs map[string]canon.Hash) (sdk.Artifacts, error) {
	contents, err := s.request.Artifacts.GetAll(inputs)
	if err != nil {
		return nil, err
	}
	p := s.startedEarly
	if p == nil || provider > 0 {
		p = s.plugins[provider].Start(ctx, s.step.Providers[provider].Limits)
	}
	defer p.Close()
	outputs, err := p.Run(s.step.Signature, contents)
	s.result.Warnings = append(s.result.Warnings, p.Warnings()...)
	if err == nil && s.step.Role() == stock.Validator {
		err = gate.CheckVerdict(s.step.Signature.Name, outputs[gate.VerdictPort], inputs)
	}
	return outputs, err
}

func statusOf(err error) plan.Status {
	switch problem.ClassOf(err) {
	case problem.None:
		return plan.Ran
	case problem.Refused:
		return plan.Refused
	default:
		return plan.Failed
	}
}

func (s *stepRun) observe(call *plan.Call, status plan.Status) {
	call.Status = status
	if s.engine.Observe != nil {
		s.engine.Observe(s.request.Label, *call)
	}
}
