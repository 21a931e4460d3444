// Package fleet runs specializations on other machines. It says what a submitter sends a worker, how that travels, how
// the worker runs it, and what the submitter may believe of the answer.
//
// The submitter packs jobs into parcels, one for each batch, and lists the parcels in a manifest. All of
// these are objects in the store, and Temporal is given only the manifest's digest. A worker is handed
// that digest and the index of a batch, and answers with the digest of a parcel of results. So whatever
// the store does, each side reads exactly what the other wrote, or gets an error.
package fleet

import (
	"encoding/json"
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/engine"
	"github.com/nauxflow/nauxflow/host/internal/plan"
)

// A Job is a plan, and the plugins that it is to be run with.
type Job struct {
	Plan    plan.Plan      `json:"plan"`
	Plugins []WantedPlugin `json:"plugins"`
	// Cached allows the worker to use the store as a cache.
	Cached bool `json:"cached"`
}

// A WantedPlugin describes one of the submitter's plugins, without saying where it is.
type WantedPlugin struct {
	plan.Plugin
	Digest canon.Hash `json:"sha256"`
	Args   []string   `json:"args,omitempty"`
	// ReadsFiles says that it is given files of the submitter's, which no worker can give it.
	ReadsFiles bool `json:"reads_files,omitempty"`
}

// NewJob fails if one of the plan's plugins cannot be loaded.
func NewJob(p *plan.Plan, plugins engine.Plugins, cached bool) (*Job, error) {
	job := &Job{Plan: *p, Cached: cached}
	for _, step := range p.Steps {
		for _, provider := range step.Providers {
			if _, listed := job.wanted(provider.Plugin); listed {
				continue
			}
			plugin, err := plugins.Load(provider.Plugin)
			if err != nil {
				return nil, err
			}
			wanted := WantedPlugin{Plugin: provider.Plugin, Args: plugin.Args, ReadsFiles: len(plugin.Read) > 0}
			wanted.Digest, err = plugin.Digest()
			if err != nil {
				return nil, err
			}
			job.Plugins = append(job.Plugins, wanted)
		}
	}
	return job, nil
}

func (j *Job) wanted(plugin plan.Plugin) (WantedPlugin, bool) {
	index := slices.IndexFunc(j.Plugins, func(wanted WantedPlugin) bool { return wanted.Plugin == plugin })
	if index < 0 {
		return WantedPlugin{}, false
	}
	return j.Plugins[index], true
}

// Pack returns the job with the artifacts that its plan starts from.
func (j *Job) Pack(artifacts *plan.Artifacts) (Item, error) {
	return pack(j, j.Plan.Digests(), artifacts)
}

func pack[Body Job | Answer](body *Body, digests []canon.Hash, artifacts *plan.Artifacts) (Item, error) {
	encoded, err := json.Marshal(body)
	item := Item{Body: encoded, Artifacts: map[canon.Hash][]byte{}}
	for _, digest := range digests {
		if content, found := artifacts.Get(digest); found {
			item.Artifacts[digest] = content
		}
	}
	return item, err
}

// UnpackJob is the reverse of [Job.Pack].
func UnpackJob(delivery Delivery) (*Job, *plan.Artifacts, error) {
	job := &Job{}
	if err := json.Unmarshal(delivery.Job, job); err != nil {
		return nil, nil, diag.New("FleetMismatch", "cannot read a job: %v", err).Try(sameRelease)
	}
	artifacts := plan.NewArtifacts()
	for _, digest := range job.Plan.Digests() {
		content, err := delivery.Input(digest)
		if err != nil {
			return nil, nil, err
		}
		artifacts.Put(content)
	}
	return job, artifacts, nil
}

const sameRelease = "install the same release of nauxflow on the submitter and on every worker"
