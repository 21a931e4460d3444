package host

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/declare"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/host/internal/values"
	"github.com/nauxflow/nauxflow/internal/jsonform"
)

const (
	defaultEvalSteps = 100_000_000
	longestBatchLine = 128 << 20
	maxResultSize    = 256 << 20
)

// EvalOptions are the flags of `nauxflow eval`.
type EvalOptions struct {
	// Program is a .nx file, a canonical program or a bundle.
	Program, Entry string
	// Args are each NAME=JSON. Batch, instead, is a file or "-" for Stdin.
	Args  []string
	Batch string
	// MaxSteps bounds each run, and is 100,000,000 if zero.
	MaxSteps uint64
}

type evaluator struct {
	interpreter *core.Interpreter
	params      []core.Parameter
	result      *core.Type
	shape       *core.Shape
	maxSteps    uint64
	out         *bufio.Writer
}

// Eval runs a program, or a bundle's residual once the bundle is admitted.
func (h *Host) Eval(ctx context.Context, o EvalOptions) error {
	if o.Batch != "" && len(o.Args) > 0 {
		return problem.Invalid.Wrap(diag.New("BadUsage", "both --arg and --batch are given").Try("keep one"))
	}
	p, names, err := h.program(ctx, o)
	if err != nil {
		return err
	}
	e := &evaluator{
		result:   p.Function(p.Entry).Result,
		maxSteps: cmp.Or(o.MaxSteps, defaultEvalSteps),
		out:      bufio.NewWriter(h.Stdout),
	}
	e.params, e.shape = names.Signature(p)
	if slices.ContainsFunc(e.params, func(p core.Parameter) bool { return p.Type.HasForeign() }) {
		return needsGo()
	}
	if e.interpreter, err = core.NewInterpreter(p); err != nil {
		return err
	}
	switch o.Batch {
	case "":
		err = e.once(o.Args)
	case "-":
		err = e.batch(ctx, "stdin", h.Stdin)
	default:
		file, openErr := os.Open(o.Batch)
		if openErr != nil {
			return text.Unreadable(o.Batch, openErr)
		}
		defer file.Close()
		err = e.batch(ctx, o.Batch, file)
	}
	err = cmp.Or(e.out.Flush(), err)
	if err == nil {
		return nil
	}
	text.NewPrinter(h.Stderr).Diagnostics("", problem.Diagnostics(err)) // stdout holds results only
	return reported(problem.ClassOf(err))
}

func (h *Host) program(ctx context.Context, o EvalOptions) (*core.Program, *core.Names, error) {
	if info, err := os.Stat(o.Program); err != nil || !info.IsDir() {
		source, err := declare.ReadSource(o.Program, o.Entry)
		if err != nil {
			return nil, nil, err
		}
		h.warn("", source.Warnings)
		return source.Program, source.Names, nil
	}
	if o.Entry != "" {
		return nil, nil, problem.Invalid.Wrap(diag.New("BadUsage", "a bundle has one entry").Try("leave --entry out"))
	}
	t, err := h.toolkit(ctx, toolkitOptions{})
	if err != nil {
		return nil, nil, err
	}
	defer t.close()
	a, err := t.admit(ctx, o.Program)
	if err != nil {
		return nil, nil, err
	}
	h.warn("", a.labelWarnings())
	residual, err := canon.DecodeProgram(a.Files[bundle.Residual])
	return residual, a.source.NamesFor("", a.question.Slots), err
}

func (e *evaluator) once(given []string) error {
	byName, err := pairs("--arg", given)
	if err != nil {
		return err
	}
	names, args := values.Names(e.params), make([]canon.Value, len(e.params))
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		i := values.Index(names, name)
		if i < 0 {
			return problem.Invalid.Wrap(values.UnknownParameter(name, names))
		}
		if args[i], err = readArgument(byName[name], e.params[i]); err != nil {
			return problem.Rewrite(err, func(d *diag.Diagnostic) { d.Place.File = "--arg " + name })
		}
	}
	if i := slices.Index(args, nil); i >= 0 {
		return problem.Invalid.Wrap(diag.New("MissingArgument", "%s has no value", names[i]).
			Try("pass --arg %s=VALUE, of type %s", names[i], e.params[i].Type))
	}
	fault, err := e.run(args)
	if fault == core.NoFault {
		return err
	}
	raised := diag.New(diag.Code(fault.String()), "the program raised %s on these arguments", fault)
	if fault == core.Bail {
		raised = raised.Try("on these, generated Go calls the original function, which eval does not have")
	}
	return problem.Refused.Wrap(raised)
}

// readArgument reads JSON, from which a shell may have taken the quotes of "nan" or of a Text.
func readArgument(value string, p core.Parameter) (canon.Value, error) {
	if p.Type.Equal(core.Text) && !strings.HasPrefix(value, `"`) && !strings.HasPrefix(value, "[") {
		return canon.ArrayChar(value), nil
	}
	if _, err := strconv.ParseFloat(value, 64); err == nil && p.Type == core.F64 && !json.Valid([]byte(value)) {
		value = strconv.Quote(value)
	}
	return values.NewReader(strings.NewReader(value)).Argument(p)
}

func (e *evaluator) batch(ctx context.Context, name string, file io.Reader) error {
	lines := text.NewLines(flushing{file, e.out}, longestBatchLine)
	for number := 1; ; number++ {
		line, err := lines.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, text.ErrLineTooLong):
			tooLong := diag.New("FileTooLarge", "line %d of %s is longer than %d MiB",
				number, name, longestBatchLine>>20)
			return problem.Invalid.Wrap(tooLong.Try("give one list of arguments a line"))
		case err != nil:
			return text.Unreadable(name, err)
		case len(bytes.TrimSpace(line)) == 0:
			continue
		}
		r := values.NewReader(bytes.NewBuffer(line))
		args, err := r.List(e.params)
		if err == nil {
			_, err = e.run(args)
		}
		err = cmp.Or(err, context.Cause(ctx))
		if err != nil {
			offset, _ := r.Fault()
			return problem.Rewrite(err, func(d *diag.Diagnostic) {
				d.Place = diag.PlaceIn(name, string(line), int(offset))
				d.Place.Line = number
			})
		}
	}
}

// flushing sends the results so far before it waits for more lines.
type flushing struct {
	io.Reader
	out *bufio.Writer
}

func (f flushing) Read(b []byte) (int, error) {
	_ = f.out.Flush() // the error stays, for the last flush
	return f.Reader.Read(b)
}

// run writes one line: the result, or the fault.
func (e *evaluator) run(args []canon.Value) (core.Fault, error) {
	frame := make([]core.Value, len(args))
	for i, arg := range args {
		frame[i] = canon.ToCore(arg)
	}
	outcome, err := e.interpreter.Run(frame, e.maxSteps)
	if err != nil {
		return core.NoFault, e.unfinished(err)
	}
	if outcome.Fault != core.NoFault {
		return outcome.Fault, json.NewEncoder(e.out).Encode(map[string]string{"error": outcome.Fault.String()})
	}
	if !e.result.IsScalar() && canon.ValueSize(canon.FromCore(outcome.Value, e.result), maxResultSize) > maxResultSize {
		tooLarge := diag.New("ResultTooLarge", "written out, the result takes more than %d MiB", maxResultSize>>20)
		return core.NoFault, problem.Refused.Wrap(tooLarge.Try("return less"))
	}
	result := jsonform.Of(outcome.Value, e.result, e.shape)
	_, err = safeJSON{e.out}.Write(append(result, '\n'))
	return core.NoFault, err
}

// unfinished says why a run gave neither a result nor a fault.
func (e *evaluator) unfinished(err error) error {
	switch {
	case errors.Is(err, core.ErrOutOfSteps):
		return problem.Refused.Wrap(diag.New("StepBudgetExceeded", "the run took more than %d steps", e.maxSteps).
			Try("if it is meant to end, raise --max-steps"))
	case errors.Is(err, core.ErrTooDeep):
		return problem.Refused.Wrap(diag.New("FrameBudgetExceeded", "%v", err).
			Try("make the recursive call the last thing that its function does; an `if`, `match`, `&&` or `||` " +
				"whose value is used further counts as a call too; with the line `profile X2`, calls nest 10,000 deep"))
	case errors.Is(err, core.ErrForeign):
		return needsGo()
	}
	return err
}

func needsGo() error {
	return problem.Refused.Wrap(diag.New("NeedsGo", "%v", core.ErrForeign).
		Try("call the function that `nauxflow generate` writes, from a Go test"))
}
