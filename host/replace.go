package host

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/generate"
	"github.com/nauxflow/nauxflow/host/internal/memo"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/report"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
)

// swapPackages specializes, proves and compares some functions with replace set, and prints nothing of them. It
// returns a result for each group that [generate.ByPackage] gives.
func (h *Host) swapPackages(
	ctx context.Context, o RunOptions, file *config.File, specs []*config.Spec, build generate.Build,
) ([]*generate.Swapped, error) {
	replacing := generate.ChooseReplacing(specs, build)
	r, err := h.startRunOn(ctx, o, file, specs)
	if err != nil {
		return nil, err
	}
	defer r.close()
	return replacing.Do(ctx, r.generationTools())
}

// swapOrRecall is swapPackages, but takes from the memo each package that has not changed since it was last swapped.
func (h *Host) swapOrRecall(
	ctx context.Context, o RunOptions, file *config.File, specs []*config.Spec, build generate.Build,
) ([]*generate.Swapped, error) {
	remembered := h.openMemo(o, file, specs)
	if remembered == nil {
		return h.swapPackages(ctx, o, file, specs, build)
	}
	packages := generate.ByPackage(specs)
	keys, results := make([]*canon.Hash, len(packages)), make([]*generate.Swapped, len(packages))
	keyOf := func(i int) *canon.Hash { return swapKey(ctx, remembered, file, packages[i], build) }
	var group errgroup.Group
	for i := range packages {
		group.Go(func() error {
			recalled := &generate.Swapped{}
			keys[i] = keyOf(i)
			if keys[i] != nil && remembered.Get(*keys[i], recalled) {
				results[i] = recalled
			}
			return nil
		})
	}
	_ = group.Wait()

	var changed []*config.Spec
	for i, specs := range packages {
		if results[i] == nil {
			changed = append(changed, specs...)
		}
	}
	if changed == nil {
		return results, nil
	}
	began := time.Now()
	fresh, err := h.swapPackages(ctx, o, file, changed, build)
	if err != nil {
		return nil, err
	}
	for _, swapped := range fresh {
		i := slices.Index(results, nil)
		results[i] = swapped
		if keys[i] == nil || !isSettled(swapped) {
			continue
		}
		// A file that was saved meanwhile may have been read in either state.
		seen, isSteady := memo.SeeSince(began, swapped.Opened...)
		if again := keyOf(i); isSteady && again != nil && *again == *keys[i] {
			_ = remembered.Put(*again, seen, swapped) // the run has warned of a bad cache
		}
	}
	return results, nil
}

// swapKey names what becomes of one package. It is nil if the package cannot be read, which loading will report.
func swapKey(
	ctx context.Context, m *memo.Memo, file *config.File, specs []*config.Spec, build generate.Build,
) *canon.Hash {
	// -X often has a version or a time. It can only set a string, which is folded only if it is frozen.
	freezes := slices.ContainsFunc(specs, func(spec *config.Spec) bool { return spec.Frozen != nil })
	source, err := load.Digest(ctx, specs[0].Source, build.Options, load.Ignored{LinkerFlags: !freezes})
	if err != nil {
		return nil
	}
	declared, _ := file.Inputs(specs) // a block with replace set names no file
	return new(m.Key("replace", declared, source, build.Target, build.TrimPath))
}

// isSettled reports whether the same input would give the same result, as it may not after a failure.
func isSettled(swapped *generate.Swapped) bool {
	return !slices.ContainsFunc(swapped.Reports, func(r *report.Replacement) bool {
		return r.Status == report.Stopped || r.Class > problem.Refused
	})
}
