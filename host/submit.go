package host

import (
	"context"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/fleet"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/report"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// The reports of a large run are most of its heap, and stay to the end. By default the collector would let as much
// garbage again build up beside them.
const (
	manyJobs         = 20_000
	thriftyGCPercent = 40
)

// A submission is a run whose plans are executed by workers. It prepares and finishes each task as a local run does,
// and implements [fleet.Jobs].
type submission struct {
	*run
	// away has each task that has been sent and is not finished, and reports each one that is finished.
	away    []*task
	reports []*report.Specialization

	mutex   sync.Mutex
	summary report.Fleet
}

// allOnFleet is [run.all] for a run that has a fleet.
func (r *run) allOnFleet(ctx context.Context) *report.Run {
	observe, stopFollowing := r.progress.Follow(r.Log, len(r.jobs))
	defer stopFollowing()
	r.Observe = observe
	if len(r.jobs) >= manyJobs {
		defer debug.SetGCPercent(debug.SetGCPercent(thriftyGCPercent))
	}
	s := &submission{
		run:     r,
		away:    make([]*task, len(r.jobs)),
		reports: make([]*report.Specialization, len(r.jobs)),
		summary: report.Fleet{
			Queue: r.fleet.Queue, Store: r.fleet.Store.URL, Trusted: r.options.TrustFleet,
			Workers: map[string]*report.Worker{}, Diagnostics: diag.List{},
		},
	}
	if err := r.fleet.Submit(ctx, s); err != nil {
		for index, finished := range s.reports {
			if finished == nil {
				s.Fail(ctx, index, err)
			}
		}
	}
	r.Observe = nil
	result := r.summarize(ctx, s.reports)
	result.Fleet = &s.summary
	if len(s.summary.Unconfined()) > 0 {
		result.Enforced.Confinement = []string{}
	}
	return result
}

func (s *submission) Count() int { return len(s.jobs) }

func (s *submission) Prepare(ctx context.Context, index int) (item fleet.Item, send bool) {
	t := s.prepare(ctx, s.jobs[index])
	if t.err != nil {
		s.conclude(ctx, index, t)
		return item, false
	}
	job, err := fleet.NewJob(t.plan, s.catalog, !s.options.NoCache)
	if err == nil {
		item, err = job.Pack(t.artifacts)
	}
	if err != nil {
		// A plugin cannot be loaded here. Executing the plan reports that, at the stage that needs it.
		s.execute(ctx, t, nil)
		s.conclude(ctx, index, t)
		return item, false
	}
	s.lighten(t)
	s.away[index] = t
	return item, true
}

// lighten drops what is large in a task while it is away. Its plan and artifacts come back with the answer.
func (s *submission) lighten(t *task) {
	t.plan, t.artifacts = nil, nil
	if s.keep == nil {
		t.imports = executed{result: t.imports.result}
	}
	// The labels of generated Go need to know which parameters are dynamic, and nothing needs the others' values.
	slots := make([]canon.Slot, len(t.declared.Slots))
	for i, slot := range t.declared.Slots {
		slots[i].Dynamic = slot.Dynamic
	}
	t.declared.Slots, t.declared.Params = slots, nil
	if !t.job.IsGo {
		t.job.Static = nil
	}
}

func (s *submission) Collect(ctx context.Context, index int, delivery fleet.Delivery) {
	job, artifacts, err := fleet.UnpackJob(delivery)
	if err != nil {
		s.Fail(ctx, index, err)
		return
	}
	answer, err := fleet.UnpackAnswer(ctx, delivery, &job.Plan, artifacts)
	if err != nil {
		s.Fail(ctx, index, err)
		return
	}
	s.countAnswer(answer)
	t := s.away[index]
	t.plan, t.artifacts = &job.Plan, artifacts
	// Anyone's word that a stage failed will do, since it publishes nothing and is no verdict.
	failed := problem.ClassOf(answer.Outcome.Err()) == problem.Failed
	if failed {
		s.Log.Info("failed on a worker", "specialization", text.Line(t.job.Name), "worker", text.Line(answer.Worker))
	}
	if failed || s.options.TrustFleet {
		s.believe(t, answer)
	} else {
		s.check(ctx, t, answer)
	}
	s.conclude(ctx, index, t)
}

// believe takes a worker's outcome as it is.
func (s *submission) believe(t *task, answer *fleet.Answer) {
	t.outcome = &answer.Outcome
	for _, call := range t.outcome.Result.Calls() {
		if call.Status != plan.Skipped {
			s.Observe(t.job.Name, call)
		}
	}
}

// check takes only the outputs of a worker's untrusted steps, as it would from a cache, and runs the trusted steps and
// the gate here. If they refuse, it runs every step here, so a worker cannot cause a refusal either.
func (s *submission) check(ctx context.Context, t *task, answer *fleet.Answer) {
	s.execute(ctx, t, answer.Outcome.Result)
	offered, used := false, false
	for i, step := range t.outcome.Result.Steps {
		offered = offered || !t.plan.Steps[i].Trusted()
		used = used || step.Reused
		if step.Reused {
			s.Observe(t.job.Name, step.Calls[0])
		}
	}
	if offered && !used && answer.Outcome.Err() == nil && ctx.Err() == nil {
		s.Log.Warn("a worker's result was rejected, so every stage ran on this machine",
			"specialization", text.Line(t.job.Name), "worker", text.Line(answer.Worker))
	}
}

// Fail finishes a job that got no answer. The cause is the fleet's and not the job's, so it gets no place in the file.
func (s *submission) Fail(ctx context.Context, index int, err error) {
	s.mutex.Lock()
	for _, d := range problem.Diagnostics(err) {
		if !slices.Contains(s.summary.Diagnostics, d) {
			s.summary.Diagnostics = append(s.summary.Diagnostics, d)
		}
	}
	s.mutex.Unlock()
	unanswered := &task{job: s.jobs[index], err: err, imports: executed{result: &plan.Result{}}}
	s.conclude(ctx, index, unanswered)
}

func (s *submission) conclude(ctx context.Context, index int, t *task) {
	s.reports[index] = s.finish(ctx, t)
	s.away[index] = nil
	s.progress.Finished()
}

func (s *submission) countAnswer(answer *fleet.Answer) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	worker := s.summary.Workers[answer.Worker]
	if worker == nil {
		worker = &report.Worker{Confinement: append([]string{}, answer.Confinement...)}
		s.summary.Workers[answer.Worker] = worker
	}
	worker.Specializations++
}
