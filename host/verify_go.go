package host

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/stock"
	"github.com/nauxflow/nauxflow/sdk"
)

// checkOtherFiles judges each of the bundle's files that no validator reads, and makes what --out is to get.
func (in *inspection) checkOtherFiles(ctx context.Context) error {
	names := canon.EncodeNames(in.source.NamesFor(in.source.Names.Title, in.question.Slots))
	printed := sync.OnceValues(func() ([]byte, error) { return in.print(ctx, names) })
	var strangers []string
	for _, name := range in.Others {
		var doubts diag.List
		switch {
		case name == bundle.Names:
			doubts = in.checkNames(names)
		case bundle.IsGo(name):
			doubts = in.checkGo(ctx, name, printed)
		case !bundle.IsReport(in.Extras[name]):
			strangers = append(strangers, name)
		}
		if len(doubts) > 0 {
			in.unchecked, in.doubts = append(in.unchecked, name), append(in.doubts, doubts...)
		}
	}
	if len(strangers) > 0 {
		in.unchecked = slices.Sorted(slices.Values(append(in.unchecked, strangers...)))
		in.doubt(diag.New("UncheckedFiles", "nothing checks %.300s", strings.Join(strangers, ", ")).
			Try("deploy what --out writes, which leaves such files out"))
	}
	if in.verifier.options.Out == "" {
		return context.Cause(ctx)
	}
	return in.makeClean(ctx, names, printed)
}

// checkNames compares the bundle's names with those of the declared source, if there is one.
func (in *inspection) checkNames(declared []byte) diag.List {
	if in.labels != declaredLabels {
		return in.labelWarnings()
	}
	if bytes.Equal(in.Extras[bundle.Names], declared) {
		return nil
	}
	return diag.List{diag.New("OtherNames",
		"the bundle's names are not those of the declared source, and are not used").
		Try("produce the bundle again with `nauxflow run`, or deploy what --out writes")}
}

// checkGo compares a file with what the stock printer makes of the residual, with the labels in use or with none.
func (in *inspection) checkGo(ctx context.Context, name string, printed func() ([]byte, error)) diag.List {
	const hint = "an older nauxflow may have printed it, or it is not this program at all: deploy what --out writes"
	want, err := printed()
	if err != nil {
		cause := problem.Diagnostics(err)[0]
		return diag.List{diag.New("UncheckedGo", "%s is unchecked, because the residual could not be printed again: %s",
			name, cause.Message).Try("%s", cause.Hint)}
	}
	content, readable := in.Extras[name]
	if readable && bytes.Equal(content, want) {
		return nil
	}
	unlabelled, err := in.print(ctx, nil)
	if readable && err == nil && bytes.Equal(content, unlabelled) {
		return nil
	}
	differs := diag.New("UncheckedGo",
		"%s differs from what the printer makes of the residual, so it is unchecked", name)
	if in.labels == noLabels {
		return diag.List{differs.Try("the bundle has no names, so it may only be labelled differently: give --against")}
	}
	return diag.List{differs.Try(hint)}
}

// print has the stock printer write the residual. names may be nil.
func (in *inspection) print(ctx context.Context, names []byte) ([]byte, error) {
	outputs, err := in.verifier.callStock(ctx, stock.PrintGo, in.printerInputs(names))
	return outputs["go"], err
}

func (in *inspection) printerInputs(names []byte) sdk.Artifacts {
	inputs := sdk.Artifacts{"program": in.Files[bundle.Residual]}
	if names != nil {
		inputs["names"] = names
	}
	return inputs
}

// makeClean gathers the bytes that were admitted, Go made from them, and the names if they were checked.
func (in *inspection) makeClean(ctx context.Context, names []byte, printed func() ([]byte, error)) (err error) {
	in.clean = maps.Clone(in.Files)
	if in.labels == declaredLabels {
		in.clean[bundle.Names] = names
	}
	catalog := in.verifier.catalog
	if catalog.Provider(stock.PluginOf(stock.PrintGo)).Stock {
		in.clean[bundle.Go], err = printed()
		return err
	}
	in.doubt(diag.New("UncheckedGo", "the Go for --out is from a swapped printer, so it is unchecked").
		Try("leave out --plugin to have the stock printer write it"))
	inputs := in.printerInputs(names)
	graph, err := catalog.Single(stock.PrintGo, inputs)
	if err != nil {
		return err
	}
	outputs, err := in.verifier.callSingle(ctx, graph, inputs)
	in.clean[bundle.Go] = outputs["go"]
	return err
}
