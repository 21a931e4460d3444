package process

import (
	"context"
	"testing"
	"testing/synctest"
)

func TestProcessesThatWaitForInputsNeverKeepOutOneThatIsCalled(t *testing.T) {
	for places := 1; places <= 5; places++ {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			r, called, entered := newRoom(places), make(chan struct{}), make(chan func(), 10)
			for range cap(entered) {
				go func() {
					if leave, err := r.enter(ctx, called); err == nil {
						entered <- leave
					}
				}()
			}
			expect := func(when string, want int) {
				synctest.Wait()
				if len(entered) != want {
					t.Errorf("%s, %d of %d places are taken", when, len(entered), places)
				}
			}
			expect("before any call", places/2)
			close(called)
			expect("once they are called", places)
			leave := <-entered
			leave()
			expect("once one has left", places)
		})
	}
}
