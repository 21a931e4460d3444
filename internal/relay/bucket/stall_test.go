package bucket

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyATransferThatBarelyMovesIsEnded(t *testing.T) {
	for bytesPerSecond, wantStall := range map[int]bool{0: true, 100: true, 10_000: false} {
		synctest.Test(t, func(t *testing.T) {
			err := untilStalled(t.Context(), stallTime, func(ctx context.Context, progress *watch) error {
				for range 60 {
					time.Sleep(time.Second)
					if ctx.Err() != nil {
						return ctx.Err()
					}
					_, _ = progress.Write(make([]byte, bytesPerSecond))
				}
				return nil
			})
			if errors.Is(err, errStalled) != wantStall || (err != nil) != wantStall {
				t.Errorf("a minute at %d bytes a second gives %v", bytesPerSecond, err)
			}
		})
	}
}
