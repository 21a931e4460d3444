package lightgbm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/internal/lightgbm/model"
)

// The scores of all classes must fit on the stack, and a feature's number in a link.
const (
	mostClasses  = 1000
	mostFeatures = 1 << 22
)

// limits decide which trees get masks. The others are walked.
type limits struct {
	// treeLeaves is for one tree. Masks cost in proportion to its leaves, and a walk to its depth.
	treeLeaves int
	// tableBytes is for all tables, with those of the walked trees.
	tableBytes int
	// operations is about how many instructions the specialized code may have. Much more would compile
	// slowly, and would fall out of the processor's caches.
	operations int
	// operationsPerLevel is what masks may cost for each level of a tree, and still beat the walk.
	operationsPerLevel int
}

// The figures come from timing both methods on trees of 31 to 450 leaves.
var usualLimits = limits{treeLeaves: 512, tableBytes: 31 << 20, operations: 50_000, operationsPerLevel: 30}

// A source is what a Forest keeps for [Forest.NauxflowDoc] and [Forest.NauxflowCheck].
type source struct {
	model *model.Model
	doc   string
}

// Load makes a Forest of the content of a model.txt, whose name is for messages. With raw,
// [Evaluate] gives what LightGBM's predict gives with raw_score=True.
func Load(name string, file []byte, raw bool) (*Forest, error) {
	f, err := load(file, raw, usualLimits)
	var fault *model.Error
	if errors.As(err, &fault) && fault.Line > 0 {
		name = fmt.Sprintf("%s:%d", name, fault.Line)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return f, nil
}

func load(file []byte, raw bool, within limits) (*Forest, error) {
	m, err := model.Parse(file)
	if err != nil {
		return nil, err
	}
	if err := checkSize(m); err != nil {
		return nil, err
	}
	var t transform
	if !raw {
		t, err = transformOf(m)
		if err != nil {
			return nil, err
		}
	}
	f, masked := buildWithin(m, within)
	f.transform = t
	f.source.Store(&source{m, describe(m, f, raw, masked)})
	return f, nil
}

func checkSize(m *model.Model) error {
	refuse := func(key, hint, format string, args ...any) error {
		return &model.Error{Line: m.Line(key), Message: fmt.Sprintf(format, args...), Hint: hint}
	}
	switch {
	case m.Classes > mostClasses:
		return refuse("num_tree_per_iteration", "score one class at a time with pipeline.hcl",
			"the model has %d classes, and at most %d are supported", m.Classes, mostClasses)
	case m.Features > mostFeatures:
		return refuse("max_feature_idx", "train without the features that the model does not use",
			"the model has %d features, and at most %d are supported", m.Features, mostFeatures)
	case len(m.Trees)%m.Classes != 0:
		return refuse("num_tree_per_iteration", "save the model again with LightGBM's save_model",
			"the model's %d trees cannot be shared equally among its %d classes", len(m.Trees), m.Classes)
	}
	return nil
}

// buildWithin gives masks to as many trees as the limits allow, smallest first, and says to how many.
func buildWithin(m *model.Model, within limits) (f *Forest, masked int) {
	var chosen []int
	for i := range m.Trees {
		if len(m.Trees[i].Leaves) <= within.treeLeaves {
			chosen = append(chosen, i)
		}
	}
	words := func(tree int) int { return (len(m.Trees[tree].Leaves) + 31) / 32 }
	slices.SortStableFunc(chosen, func(a, b int) int { return cmp.Compare(words(a), words(b)) })
	for {
		f, done := build(m, chosen, within)
		if f != nil {
			return f, len(chosen)
		}
		// Aim a little below the share that did fit.
		chosen = chosen[:int(float64(len(chosen))*done*0.95)]
	}
}

// NauxflowDoc is shown by each run, and becomes the generated package's doc comment.
func (f *Forest) NauxflowDoc() string { return f.source.Load().doc }

func describe(m *model.Model, f *Forest, raw bool, masked int) string {
	method := "predict()"
	if raw {
		method = "predict(raw_score=True)"
	}
	paragraphs := []string{
		fmt.Sprintf("This LightGBM model has the objective %s, %s, %s and %s.", m.DescribeObjective(),
			count(m.Classes, "class", "classes"), count(m.Features, "feature", "features"),
			count(len(m.Trees), "tree", "trees")),
		fmt.Sprintf("Predict(row, out) writes what %s gives for each class: %s. It does not allocate, and is safe "+
			"for concurrent use.", method, f.transform.describe()),
		"A row has these features, with NaN for one that is missing: " + m.DescribeFeatures(),
	}
	if codes := m.PandasCodes(); len(codes) > 0 {
		paragraphs = append(paragraphs, "The model was trained on pandas categories. A row must hold a category's "+
			"code in place of its value, and NaN for any other value.")
		for _, column := range codes {
			paragraphs = append(paragraphs, "The codes of "+column+".")
		}
	}
	paragraphs = append(paragraphs, fmt.Sprintf("Trees scored by bit masks: %d. Trees walked: %d. "+
		"The tables take %d KiB. They are not proved, so nauxflow generate first compares Predict with a plain "+
		"walk of the trees, on %d rows at and beside the thresholds.",
		masked, len(m.Trees)-masked, (f.tableBytes()+1023)/1024, trialCount(m)))
	return strings.Join(paragraphs, "\n\n")
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

func (f *Forest) tableBytes() int {
	w, linear := &f.walked, &f.formulas
	words := len(f.bounds) + len(f.keyParts) + len(f.masks) + len(f.values) +
		len(w.roots) + len(w.links) + len(w.setStarts) +
		len(linear.constants) + len(linear.starts) + len(linear.features) + len(linear.coefficients)
	return 8*words + len(f.rowOf) + len(w.sets)
}
