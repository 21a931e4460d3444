package helper

import (
	"encoding/json"
	"errors"
	"reflect"
	"time"
)

// A KeptInstance is one key of a comparison that is kept in the user's package as a test.
type KeptInstance struct {
	Key     string
	Statics []Static
	Trial   Trial
}

// A Kept is such a comparison, with the inputs that it found.
type Kept struct{ comparisons []*comparison }

// Keep makes the static values of a job, and explores each original. It takes a list of KeptInstance as JSON.
func Keep(job Job, instances string) (*Kept, error) {
	var decoded []KeptInstance
	if err := json.Unmarshal([]byte(instances), &decoded); err != nil {
		return nil, err
	}
	kept := &Kept{}
	for _, instance := range decoded {
		statics := map[int]reflect.Value{}
		for _, static := range instance.Statics {
			pointer, err := static.make(job)
			if err != nil {
				return nil, err
			}
			statics[static.Parameter] = pointer.Elem()
		}
		instance.Trial.Time = time.Second
		one := newComparison(reflect.ValueOf(job.Entry), statics, job.generated(instance.Key), instance.Trial)
		if _, _, err := one.explore(); err != nil {
			return nil, err
		}
		kept.comparisons = append(kept.comparisons, one)
	}
	return kept, nil
}

// Check compares the functions on all the inputs that were found.
func (k *Kept) Check() error {
	var failures []error
	for _, one := range k.comparisons {
		failures = append(failures, one.compare())
	}
	return errors.Join(failures...)
}

// Seeds returns tapes that gave different results, to start fuzzing from.
func (k *Kept) Seeds() [][]byte {
	const most = 32
	promising := k.comparisons[0].promising
	return promising[:min(len(promising), most)]
}

// Fuzz compares the functions of one key on the arguments that a tape makes.
func (k *Kept) Fuzz(key uint16, tape []byte) error {
	one := k.comparisons[int(key)%len(k.comparisons)]
	return one.difference(one.fromTape(tape))
}

// A Sample is the arguments of one call of the original, and of the same call of the generated function.
type Sample struct{ Original, Generated []reflect.Value }

// Samples returns calls of the first key that give different results, none of them a panic.
func (k *Kept) Samples() (samples []Sample) {
	const most = 256
	one := k.comparisons[0]
	for _, tape := range one.promising {
		arguments := one.fromTape(tape)
		if results, _ := one.observe(one.original, arguments()); results != panicked && len(samples) < most {
			samples = append(samples, Sample{one.withStatics(arguments()), arguments()})
		}
	}
	return samples
}
