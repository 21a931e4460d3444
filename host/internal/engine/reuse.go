package engine

import (
	"time"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/store"
)

// fromOffer takes an untrusted step's outputs from the offered result, if they are all at hand.
func (s *stepRun) fromOffer() bool {
	offer := s.request.Offered
	if offer == nil || s.request.Fresh || s.step.Trusted() || s.index >= len(offer.Steps) {
		return false
	}
	offered := offer.Steps[s.index]
	if offered.Outputs == nil || len(offered.Calls) == 0 {
		return false
	}
	outputs := map[string]canon.Hash{}
	for _, port := range s.step.Signature.Outputs {
		outputs[port.Name] = offered.Outputs[port.Name]
	}
	if _, err := s.request.Artifacts.GetAll(outputs); err != nil {
		return false
	}
	s.result.Outputs, s.result.Reused, s.result.Warnings = outputs, true, offered.Warnings
	call := &s.result.Calls[0]
	call.Status, call.Time = plan.Ran, offered.Calls[0].Time
	if offered.Calls[0].Status == plan.Cached {
		call.Status = plan.Cached
	}
	return true
}

func (s *stepRun) mayBeCached() bool { return s.request.Cached && !s.step.Trusted() }

// fromCache notes the step's key, and takes the outputs that the cache has under it.
func (s *stepRun) fromCache(inputs map[string]canon.Hash) bool {
	if !s.mayBeCached() {
		return false
	}
	began := time.Now()
	fingerprint, err := s.plugins[0].Fingerprint()
	if err != nil {
		s.engine.warnOfCache(err)
		return false
	}
	key := store.CacheKey(fingerprint, s.step.Signature.Name, inputs)
	s.keys[s.index] = &key
	if s.request.Fresh {
		return false
	}
	call, ports := &s.result.Calls[0], s.step.Signature.Outputs
	stored, hit := s.engine.Cache.Get(key, len(ports), call.Limits.Output)
	if !hit || len(stored) != len(ports) {
		return false
	}
	s.result.Outputs, s.result.Reused = map[string]canon.Hash{}, true
	for i, port := range ports {
		s.result.Outputs[port.Name] = s.request.Artifacts.Put(stored[i])
	}
	call.Time = time.Since(began)
	s.observe(call, plan.Cached)
	return true
}

// Remember puts in the cache the outputs of the untrusted steps that ran. It leaves out a step that warned, since the
// cache would lose the warning.
func (x *Execution) Remember() {
	for i, result := range x.Result.Steps {
		if x.keys[i] == nil || result.Reused || result.Outputs == nil || len(result.Warnings) > 0 {
			continue
		}
		var outputs [][]byte
		for _, port := range x.request.Plan.Steps[i].Signature.Outputs {
			content, _ := x.request.Artifacts.Get(result.Outputs[port.Name])
			outputs = append(outputs, content)
		}
		if err := x.engine.Cache.Put(*x.keys[i], outputs); err != nil {
			x.engine.warnOfCache(err)
		}
	}
}

// Forget evicts all that the cache gave.
func (x *Execution) Forget() {
	for i, result := range x.Result.Steps {
		if result.Reused && x.keys[i] != nil {
			x.engine.Cache.Evict(*x.keys[i])
		}
	}
}

func (e *Engine) warnOfCache(err error) {
	e.cacheNotice.Do(func() { e.Log.Warn("going on without the cache; NAUXFLOW_CACHE moves it", "cause", err) })
}
