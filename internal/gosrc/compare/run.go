package compare

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gosrc/compare/search"
	"github.com/nauxflow/nauxflow/internal/gosrc/compare/search/trace"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
	"github.com/nauxflow/nauxflow/internal/gosrc/load/helper"
	"github.com/nauxflow/nauxflow/internal/gosrc/session"
)

// These are for a whole job, and its keys share them. See search.Request for their units.
const (
	baseWork, workPerArm, mostWork = 12_000_000, 1000, 600_000_000
	samplesPerJob, fewestSamples   = 5000, 100
	keptPerJob, fewestKept         = 64 << 10, 512
)

// A program that shows no progress for suspectTime is run again, and watched. Then a call may take stuckTime.
// Loops are bounded by counts, so these matter only to a call that sleeps, or loops where it is not traced.
const suspectTime, stuckTime = 3 * time.Second, 10 * time.Second

// A comparer runs the helper program, and starts it again if it dies.
type comparer struct {
	ctx     context.Context
	runner  session.Runner
	build   *comparisonBuild
	running *session.Session
	// making is how long the static values took to make. A call that falls back makes them again.
	making time.Duration
}

func (c *comparer) stop() {
	if c.running != nil {
		c.running.Close()
		c.running = nil
	}
}

// compare sets the Comparison of each job.
func (b *comparisonBuild) compare(ctx context.Context, runner session.Runner, keep []*load.Job) error {
	c := &comparer{ctx: ctx, runner: runner, build: b}
	defer c.stop()
	for _, job := range b.jobs {
		request := c.request(job)
		// What the search finds may spell out a sensitive value.
		if slices.Contains(keep, job) && !job.IsSensitive() {
			request.Keep = max(keptPerJob/len(job.Instances), fewestKept)
		}
		if err := c.compareJob(job, request); err != nil {
			return err
		}
	}
	return nil
}

func (c *comparer) request(job *load.Job) search.Request {
	keys := len(job.Instances)
	request := search.Request{
		Sites: c.build.sites, Patience: c.runner.Patience, StandAlone: job.StandAlone,
		Work:    min(baseWork*min(keys, 2)+workPerArm*len(c.build.arms[job]), mostWork) / keys,
		Samples: max(samplesPerJob/keys, fewestSamples),
	}
	for _, source := range c.build.source.Sources {
		if source.Standard {
			request.Standard = append(request.Standard, source.Path)
		}
	}
	return request
}

func (c *comparer) compareJob(job *load.Job, request search.Request) error {
	result := c.build.results[job]
	result.kept = map[string][]string{}
	taken := map[trace.Slot]bool{}
	for _, instance := range job.Instances {
		report, err := c.compareKey(job, instance.Key, &request)
		if err != nil {
			return err
		}
		result.Err = refusal(job, instance.Key, report)
		if result.Err != nil {
			return nil //nolint:nilerr // the refusal is the job's own, and the other jobs go on
		}
		result.add(report)
		result.NumberBits = request.NumberBits
		result.kept[instance.Key] = report.Kept
		for _, arm := range report.Arms {
			taken[arm] = true
		}
	}
	result.Arms = len(c.build.arms[job])
	for _, arm := range c.build.arms[job] {
		if taken[arm] {
			result.ArmsTaken++
		}
	}
	if job.Samples != "" && result.Fallbacks == result.Calls {
		result.Err = diag.New("AlwaysFallsBack", "%s calls %s on every sample, so it can only be slower",
			job.Func, job.Entry).
			Try("change the code at the places that the Fallback warnings name, or do without this specialization")
	}
	if job.Samples != "" && result.Calls == 0 {
		result.Err = mistake(job, "no sample finishes")
	}
	return nil
}

func (c *Comparison) add(report search.Report) {
	c.Inputs += report.Inputs
	c.Distinct += report.Distinct
	c.Varied += report.Varied
	c.Skipped += report.Skipped
	c.Calls += report.Calls
	c.Fallbacks += report.Fallbacks
	c.Untried = cmp.Or(c.Untried, report.Untried)
}

// refusal returns why the report of one key keeps a function from being written, or nil.
func refusal(job *load.Job, key string, report search.Report) error {
	name := job.Func
	if job.Keyed {
		name = fmt.Sprintf("%s(%q)", job.Func, key)
	}
	switch {
	case report.Mistake != "":
		return mistake(job, report.Mistake)
	case report.Difference != "":
		return diag.New("Differs", "%s differs from %s: %s", name, job.Entry, report.Difference).
			Try("the static values must come out the same each time that they are made, and nothing may change " +
				"them or a frozen variable; if that holds, this is a fault of nauxflow")
	case report.Inputs == 0:
		return diag.New("NothingCompared", "%s could not be compared with %s, because they hang or end the program "+
			"on every input that was tried", name, job.Entry).
			Try("set samples to a function that makes calls which finish; %s", session.ConfinementHint)
	}
	return nil
}

func mistake(job *load.Job, message string) error {
	if job.Samples == "" {
		return diag.New("GoStatic", "%s", message).Try(session.ConfinementHint)
	}
	return diag.New(codeSamples, "%s", message).
		Try("%s should call its argument with each of some typical calls of %s; %s",
			job.Samples, job.Func, session.ConfinementHint)
}

// compareKey runs the search for one key again after each death of the program, with what that death has shown.
// What it learns of the code stays in the request, for the other keys.
func (c *comparer) compareKey(job *load.Job, key string, request *search.Request) (search.Report, error) {
	// A call that has to be waited for counts as several deaths.
	const manyDeaths, tooManyDeaths, costOfWaiting = 40, 50, 8
	request.Deaths, request.GiveUp = map[uint64]search.Death{}, false
	for deaths := 0; deaths < tooManyDeaths; deaths++ {
		report, last, err := c.ask(job, key, *request)
		died, isDead := errors.AsType[*session.Death](err)
		switch {
		case !isDead:
			for _, death := range request.Deaths {
				if death.Both {
					report.Skipped++
				}
			}
			return report, err
		case last.Task != "" && last.Task != search.OracleTask:
			return search.Report{Mistake: last.Task + " " + died.How}, nil
		case last.Task != "":
			return search.Report{Difference: last.Task + " " + died.How}, nil
		case last.Calling && last.InSeries && last.Side == search.Original:
			request.NoSeries = true
		case last.Calling:
			learn(&request.Hazards, last, died.How)
		}
		if died.TimedOut {
			deaths += costOfWaiting
		}
		request.Careful, request.GiveUp = true, deaths >= manyDeaths-costOfWaiting
	}
	return search.Report{}, nil
}

// learn notes a call that killed the program. If both sides die on its input, the search must keep away from
// the like: from such large numbers if it has any, or else from the last arm that only this input has taken.
func learn(hazards *search.Hazards, last search.Progress, how string) {
	const fewDeaths = 3
	earlier, isKnown := hazards.Deaths[last.Input]
	if !isKnown {
		hazards.Deaths[last.Input] = search.Death{Side: last.Side, How: how, Alone: last.Alone, NewArm: last.NewArm}
		return
	}
	earlier.Both = true
	hazards.Deaths[last.Input] = earlier
	// An arm of the original comes first, since the original is called first.
	arm := cmp.Or(last.NewArm, earlier.NewArm)
	if earlier.Side == search.Original {
		arm = cmp.Or(earlier.NewArm, last.NewArm)
	}
	switch {
	case last.NumberBits > 16 && arm == 0 || last.NumberBits > 24:
		hazards.NumberBits = 16
	case arm != 0:
		hazards.Traps = append(hazards.Traps, arm)
	case last.NumberBits > 4 && len(hazards.Deaths) > fewDeaths:
		hazards.NumberBits = 4
	}
}

// ask makes the static values of a key, and has a request answered. It also returns the last progress.
func (c *comparer) ask(job *load.Job, key string, request search.Request) (
	report search.Report, last search.Progress, err error,
) {
	p := c.build.source
	if c.running == nil {
		if c.running, err = session.Start(c.ctx, p, c.runner, c.build.program, c.build.scratch); err != nil {
			return report, last, session.InitError(p, err)
		}
	}
	defer func() {
		if err != nil {
			c.stop()
		}
	}()
	question := helper.Question{Operation: helper.Make, Job: slices.Index(p.Jobs, job), Key: key}
	last.Task = "making the static values a second time"
	start := time.Now()
	answer, _, err := c.running.Ask(question, c.runner.Patience)
	c.making = time.Since(start)
	if err != nil || answer.Error != "" {
		return search.Report{Mistake: last.Task + ": " + answer.Error}, last, err
	}
	question.Operation, last = helper.Compare, search.Progress{}
	if question.Request, err = json.Marshal(request); err != nil {
		return report, last, err
	}
	answer, _, err = c.running.Ask(question, c.runner.Patience)
	for ; err == nil && answer.Progress != nil; answer, err = c.running.Next(c.patience(request, last)) {
		last = search.Progress{}
		if err := json.Unmarshal(answer.Progress, &last); err != nil {
			return report, last, err
		}
	}
	if err == nil {
		err = json.Unmarshal(answer.Report, &report)
	}
	return report, last, err
}

// patience returns how long the program may take after some progress.
func (c *comparer) patience(request search.Request, last search.Progress) time.Duration {
	switch {
	case last.Task != "" || request.Time > 0 || request.Careful && !last.Calling:
		return c.runner.Patience
	case request.Careful:
		return min(stuckTime, c.runner.Patience) + 4*c.making
	}
	return min(suspectTime, c.runner.Patience) + 4*c.making
}
