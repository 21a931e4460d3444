package engine

import (
	"slices"

	"github.com/nauxflow/nauxflow/host/internal/cache"
	"github.com/nauxflow/nauxflow/sdk"
)

// lookUp notes a step's key, and returns what the cache has under it.
func (x *Execution) lookUp(call *Call) (map[string]*artifact, bool) {
	if !x.Cached {
		return nil, false
	}
	fingerprint, err := call.Plugin.Fingerprint()
	if err != nil {
		x.engine.cacheTrouble(err)
		return nil, false
	}
	r, ports := x.results[call.Step], call.Step.Signature.Outputs
	if r.key = new(cache.Key(fingerprint, call.Step.Run, hashesOf(r.inputs))); x.fresh {
		return nil, false
	}
	stored, hit := x.engine.Cache.Get(*r.key, len(ports), call.Limits.Output)
	if !hit {
		return nil, false
	}
	x.hits.Add(1)
	outputs := sdk.Artifacts{}
	for i, port := range ports {
		outputs[port.Name] = stored[i]
	}
	return artifactsOf(outputs), true
}

// store keeps what ran. It is called only once the whole result has been accepted, so
// a run that is killed or rejected leaves nothing in the cache.
func (x *Execution) store() {
	for step, r := range x.results {
		if r.key == nil || r.calls[0].Status != Ran {
			continue
		}
		var outputs [][]byte
		for _, port := range step.Signature.Outputs {
			outputs = append(outputs, r.outputs[port.Name].bytes)
		}
		if err := x.engine.Cache.Put(*r.key, outputs); err != nil {
			x.engine.cacheTrouble(err)
		}
	}
}

// evict forgets all that the cache gave.
func (x *Execution) evict() {
	for _, r := range x.results {
		if r.calls[0].Status == Cached {
			x.engine.Cache.Evict(*r.key)
		}
	}
}

// rejected reports whether a refusal is a validator's or the host's, and not that of a
// stage that could not do what was asked.
func (x *Execution) rejected() bool {
	return !slices.ContainsFunc(x.Calls(), func(c Call) bool { return c.Status == Refused && c.Step.Validator == nil })
}

func (e *Engine) cacheTrouble(err error) {
	e.cacheNotice.Do(func() { e.Log.Warn("going on without the cache; NAUXFLOW_CACHE moves it", "cause", err) })
}
