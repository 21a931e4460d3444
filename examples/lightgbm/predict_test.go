package lightgbm

import (
	"errors"
	"flag"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/lightgbm/model"
	"github.com/nauxflow/nauxflow/internal/test/forests"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

var madeUpModels = flag.Uint64("models", 100, "how many made-up models to score")

// allMasks has no tree walked, and noMasks has every one.
var (
	allMasks = limits{treeLeaves: 1 << 20, tableBytes: 1 << 30, operations: 1 << 30, operationsPerLevel: 1 << 20}
	noMasks  = limits{}
)

func evaluate(t *testing.T, f *Forest, row ...float64) []float64 {
	t.Helper()
	out := make([]float64, len(f.classes))
	testenv.Check(t, Evaluate(f, row, out))
	return out
}

func (f *Forest) check() error {
	return f.NauxflowCheck(func(row, out []float64) error { return Evaluate(f, row, out) })
}

func TestRealModelsGiveLightGBMsResults(t *testing.T) {
	testenv.SkipIfShort(t)
	for _, folder := range forests.Folders(t) {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			read := func(name string) [][]float64 { return forests.Numbers(t, testenv.Read(t, folder, name)) }
			file, raw, predicted := testenv.Read(t, folder, "model.txt"), read("raw.csv"), read("predict.csv")
			masked := testenv.Must(load(file, true, allMasks))(t)
			walked := testenv.Must(load(file, false, noMasks))(t)
			plain, scores := masked.model(), make([]float64, len(raw[0]))
			for i, row := range read("rows.csv") {
				plain.Scores(row, scores)
				if !slices.EqualFunc(scores, raw[i], forests.SameBits) {
					t.Fatalf("row %d: the plain walk gives %v, want %v", i, scores, raw[i])
				}
				if got := evaluate(t, masked, row...); !slices.EqualFunc(got, raw[i], forests.SameBits) {
					t.Fatalf("row %d: the masks give %v, want %v", i, got, raw[i])
				}
				if got := evaluate(t, walked, row...); !slices.EqualFunc(got, predicted[i], forests.Close) {
					t.Fatalf("row %d: the prediction is %v, want %v", i, got, predicted[i])
				}
			}
		})
	}
}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func TestMadeUpModelsAgreeWithThePlainWalk(t *testing.T) {
	for seed := range testenv.Seeds(*madeUpModels) {
		random := rand.New(rand.NewPCG(seed, 0))
		shape := forests.Shape{
			Classes: oneOf(random, 1, 1, 3), Rounds: oneOf(random, 0, 1, 9, 40), Features: oneOf(random, 1, 5, 80),
			FewestLeaves: 1, MostLeaves: oneOf(random, 2, 33, 66, 200), Thresholds: oneOf(random, 2, 60, 2000),
			SetWords: oneOf(random, 0, 0, 2, 9), Linear: random.IntN(4) == 0,
		}
		onlySmall, littleCode := allMasks, allMasks
		onlySmall.treeLeaves, littleCode.operations = 20, 500
		within := oneOf(random, usualLimits, allMasks, allMasks, noMasks, onlySmall, littleCode)
		f := testenv.Must(load([]byte(shape.Text(random)), true, within))(t)
		plain, want := f.model(), make([]float64, shape.Classes)
		for row := range trialRows(plain, 200) {
			row = slices.Clone(row)
			row[random.IntN(len(row))] = oneOf(random, math.NaN(), oneOf(random, forests.Awkward...))
			plain.Scores(row, want)
			if got := evaluate(t, f, row...); !slices.EqualFunc(got, want, forests.SameBits) {
				t.Fatalf("seed %d, %+v: got %v, want %v, for %v", seed, shape, got, want, row)
			}
		}
	}
}

var middling = forests.Shape{Classes: 1, Rounds: 60, Features: 6, FewestLeaves: 31, MostLeaves: 31, Thresholds: 300}

func TestTablesKeepToTheirLimitByWalkingSomeTrees(t *testing.T) {
	m := testenv.Must(model.Parse([]byte(middling.Text(rand.New(rand.NewPCG(1, 0))))))(t)
	whole, _ := buildWithin(m, allMasks)
	within := allMasks
	within.tableBytes = whole.tableBytes() * 3 / 4
	f, masked := buildWithin(m, within)
	if f.tableBytes() > within.tableBytes || masked == 0 || masked == len(m.Trees) {
		t.Errorf("%d trees have masks, in %d bytes of the %d allowed", masked, f.tableBytes(), within.tableBytes)
	}
}

func TestTreesAreWalkedWhereMasksWouldCostMore(t *testing.T) {
	wide := middling
	wide.Features, wide.FewestLeaves, wide.MostLeaves, wide.Rounds = 500, 255, 255, 4
	for shape, want := range map[forests.Shape]int{middling: middling.Rounds, wide: 0} {
		m := testenv.Must(model.Parse([]byte(shape.Text(rand.New(rand.NewPCG(1, 0))))))(t)
		if _, masked := buildWithin(m, usualLimits); masked != want {
			t.Errorf("%+v: %d trees have masks, want %d", shape, masked, want)
		}
	}
}

func TestTheCheckNoticesWrongTables(t *testing.T) {
	file := []byte(testenv.Example(t, "lightgbm/model.txt"))
	for name, damage := range map[string]func(f *Forest){
		"a bound one step too high": func(f *Forest) { f.bounds[0] = nextUp(f.bounds[0]) },
		"a bound one step too low":  func(f *Forest) { f.bounds[0] = math.Nextafter(f.bounds[0], 0) },
		"a mask":                    func(f *Forest) { f.masks[0] ^= 1 },
		"a leaf":                    func(f *Forest) { f.values[2] = nextUp(f.values[2]) },
	} {
		f := testenv.Must(load(file, false, allMasks))(t)
		testenv.Check(t, f.check())
		damage(f)
		if f.check() == nil {
			t.Errorf("it misses %s", name)
		}
	}
}

func TestWrongLengthsAreErrors(t *testing.T) {
	f := testenv.Must(Load("model.txt", []byte(testenv.Example(t, "lightgbm/model.txt")), false))(t)
	for _, c := range []struct {
		row, out int
		want     error
	}{{3, 1, nil}, {2, 1, errRowLength}, {4, 1, errRowLength}, {3, 0, errOutLength}, {3, 2, errOutLength}} {
		if err := Evaluate(f, make([]float64, c.row), make([]float64, c.out)); !errors.Is(err, c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

// withObjective is a model of two rounds, whose raw score is -2.
func withObjective(lines string) []byte {
	const tree = "num_leaves=1\nnum_cat=0\nleaf_value=-1\n"
	return []byte("tree\nversion=v3\nnum_tree_per_iteration=1\nmax_feature_idx=0\n" + lines + "\n" +
		"Tree=0\n" + tree + "Tree=1\n" + tree + "end of trees\n")
}

func TestEachObjectivesTransform(t *testing.T) {
	for lines, want := range map[string]float64{
		"":                                 -2,
		"objective=custom":                 -2,
		"objective=lambdarank":             -2,
		"objective=quantile sqrt":          -4,
		"objective=huber sqrt":             -2,
		"objective=tweedie":                0.1353352832366127,
		"objective=gamma sqrt":             0.1353352832366127,
		"objective=binary sigmoid:0.5":     0.2689414213699951,
		"objective=xentropy":               0.11920292202211755,
		"objective=xentlambda":             0.12692801104297250,
		"objective=mape\naverage_output":   -1,
		"objective=binary\naverage_output": 0.2689414213699951,
	} {
		f := testenv.Must(Load("model.txt", withObjective(lines), false))(t)
		if got := evaluate(t, f, 0)[0]; !forests.Close(got, want) {
			t.Errorf("%q gives %v, want %v", lines, got, want)
		}
	}
}

func TestAnUnknownObjectiveIsRefusedByNameUnlessScoresAreRaw(t *testing.T) {
	for line, want := range map[string]string{
		"objective=cox":               `m.txt:5: the objective "cox" is not supported`,
		"objective=binary sigmoid:-1": `m.txt:5: the objective's parameter "sigmoid:-1" is not supported`,
		"objective=regression cube":   `m.txt:5: the objective's parameter "cube" is not supported`,
	} {
		_, err := Load("m.txt", withObjective(line), false)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		testenv.Must(Load("m.txt", withObjective(line), true))(t)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(testenv.Example(f, "lightgbm/model.txt"))
	small := forests.Shape{
		Classes: 2, Rounds: 1, Features: 2, FewestLeaves: 1, MostLeaves: 4, Thresholds: 4, SetWords: 2, Linear: true,
	}
	f.Add(small.Text(rand.New(rand.NewPCG(1, 0))))
	f.Fuzz(func(t *testing.T, text string) {
		if forest, err := Load("model.txt", []byte(text), false); err == nil {
			testenv.Check(t, forest.check())
		}
	})
}
