package harness

import (
	"flag"
	"math/rand/v2"
	"sync"
	"testing"
)

var goroutines = flag.Int("goroutines", 0, "have Same make its calls from this many goroutines at once")

// sameAtOnce is Same for the race detector. The generated function's very first calls are concurrent, and so
// are those of the original beside it, with which it may share locks, pools and caches.
func sameAtOnce(t *testing.T, original, generated any, args func(*rand.Rand) []any, sentinels []error) {
	const callsOfEach = 500
	start := make(chan struct{})
	var all sync.WaitGroup
	for g := range uint64(*goroutines) {
		var forGenerated, forOriginal [callsOfEach][]any
		for i := range uint64(callsOfEach) {
			forGenerated[i] = args(rand.New(rand.NewPCG(seed+g, i)))
			forOriginal[i] = args(rand.New(rand.NewPCG(seed+g, i)))
		}
		all.Go(func() {
			<-start
			for i := range callsOfEach {
				got := observe(generated, forGenerated[i], sentinels)
				if want := observe(original, forOriginal[i], sentinels); !agree(got, want) {
					t.Errorf("with (%s)\n got: %s %s\nwant: %s %s", want.args, got.outcome, got.panic, want.outcome, want.panic)
					return
				}
			}
		})
	}
	close(start)
	all.Wait()
}
