package sdk

import (
	"context"
	"slices"
	"sync"

	"github.com/nauxflow/nauxflow/diag"
)

// Warn tells the user of something that does not stop the operation, such as an input that other tools read
// differently. ctx is the one that the operation was given. The host shows the first 32 KiB of warnings.
func Warn(ctx context.Context, warnings ...diag.Diagnostic) {
	collected, ok := ctx.Value(warningsKey{}).(*warningList)
	if !ok {
		return
	}
	collected.mutex.Lock()
	defer collected.mutex.Unlock()
	collected.list = append(collected.list, warnings...)
}

// CollectWarnings returns a context to run an operation in, and a function that gives what [Warn] has been told
// through it. [Serve] uses it, and so can an operation's tests.
func CollectWarnings(ctx context.Context) (context.Context, func() diag.List) {
	collected := &warningList{}
	return context.WithValue(ctx, warningsKey{}, collected), func() diag.List {
		collected.mutex.Lock()
		defer collected.mutex.Unlock()
		return slices.Clone(collected.list)
	}
}

type warningsKey struct{}

type warningList struct {
	mutex sync.Mutex
	list  diag.List
}
