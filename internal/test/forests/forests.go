// Package forests makes up LightGBM models, and reads the real ones of the shared folder.
package forests

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// A Shape says what kind of model to make up.
type Shape struct {
	Classes, Rounds, Features int
	// Each tree has from FewestLeaves to MostLeaves.
	FewestLeaves, MostLeaves int
	// Thresholds is how many ordinary ones there are to choose from.
	Thresholds int
	// SetWords is the longest set of categories. With 0, no split is categorical.
	SetWords int
	Linear   bool
}

const tiny = 1.0000000180025095e-35

// Awkward are thresholds and values at which a scorer is likely to go wrong.
var Awkward = []float64{
	0, math.Copysign(0, -1), tiny, -tiny, tiny / 2, -tiny / 2, tiny * 1.001, -tiny * 1.001, -1, -0.5, 31, 32, 1 << 31,
	math.MaxFloat64, -math.MaxFloat64, math.Inf(1), math.Inf(-1),
}

// Text returns a model.txt. It mixes every kind of split on every feature, which LightGBM does not.
func (s Shape) Text(random *rand.Rand) string {
	objective := "regression"
	if s.Classes > 1 {
		objective = fmt.Sprint("multiclass num_class:", s.Classes)
	}
	var text strings.Builder
	fmt.Fprintf(&text, "tree\nversion=v4\nnum_tree_per_iteration=%d\nmax_feature_idx=%d\nobjective=%s\n",
		s.Classes, s.Features-1, objective)
	for i := range s.Classes * s.Rounds {
		fmt.Fprintf(&text, "\nTree=%d\n", i)
		s.writeTree(&text, random)
	}
	return text.String() + "\nend of trees\n"
}

func (s Shape) writeTree(text *strings.Builder, random *rand.Rand) {
	write := func(key string, values any) {
		fmt.Fprintf(text, "%s=%s\n", key, strings.Trim(fmt.Sprint(values), "[]"))
	}
	leaves := s.FewestLeaves + random.IntN(s.MostLeaves-s.FewestLeaves+1)
	left, right := grow(leaves, random)
	features, decisions, thresholds := make([]int, leaves-1), make([]int, leaves-1), make([]float64, leaves-1)
	boundaries, sets := []int{0}, []uint32{}
	for i := range features {
		features[i], decisions[i] = random.IntN(s.Features), 2*random.IntN(6)
		switch {
		case s.SetWords > 0 && random.IntN(4) == 0:
			decisions[i]++
			thresholds[i] = float64(len(boundaries) - 1)
			for range 1 + random.IntN(s.SetWords) {
				sets = append(sets, []uint32{0, 0, math.MaxUint32, random.Uint32()}[random.IntN(4)])
			}
			boundaries = append(boundaries, len(sets))
		case random.IntN(10) == 0:
			thresholds[i] = Awkward[random.IntN(len(Awkward))]
		default:
			thresholds[i] = s.Threshold(random)
		}
	}
	write("num_leaves", leaves)
	write("num_cat", len(boundaries)-1)
	write("split_feature", features)
	write("threshold", thresholds)
	write("decision_type", decisions)
	write("left_child", left)
	write("right_child", right)
	write("leaf_value", normals(leaves, random))
	write("cat_boundaries", boundaries)
	write("cat_threshold", sets)
	if !s.Linear || random.IntN(4) == 0 {
		return
	}
	var counts, used []int
	for leaf := range leaves {
		counts = append(counts, random.IntN(3))
		for range counts[leaf] {
			used = append(used, random.IntN(s.Features))
		}
	}
	write("is_linear", 1)
	write("leaf_const", normals(leaves, random))
	write("num_features", counts)
	write("leaf_features", used)
	write("leaf_coeff", normals(len(used), random))
}

// Threshold returns one of the ordinary thresholds.
func (s Shape) Threshold(random *rand.Rand) float64 {
	return float64(random.IntN(s.Thresholds)-s.Thresholds/4) / 4
}

// grow splits random leaves, and returns the children of each split.
func grow(leaves int, random *rand.Rand) (left, right []int) {
	left, right = make([]int, leaves-1), make([]int, leaves-1)
	places := []*int{new(int)}
	for split := range left {
		leaf := random.IntN(len(places))
		*places[leaf], left[split], right[split] = split, ^leaf, ^len(places)
		places[leaf] = &left[split]
		places = append(places, &right[split])
	}
	return left, right
}

func normals(count int, random *rand.Rand) []float64 {
	all := make([]float64, count)
	for i := range all {
		all[i] = random.NormFloat64()
	}
	return all
}

// Folders lists the real models, each with its rows and LightGBM's results. It skips the test if there are none.
func Folders(t testing.TB) []string {
	var folders []string
	for _, kind := range []string{"lightgbm", "forests"} {
		for _, path := range testenv.Glob(t, testenv.Shared(t, "workloads", kind), "*", "model.txt") {
			folders = append(folders, filepath.Dir(path))
		}
	}
	return folders
}

// Numbers reads lines of numbers with commas between them.
func Numbers(t testing.TB, text []byte) [][]float64 {
	var rows [][]float64
	for line := range strings.FieldsSeq(string(text)) {
		var row []float64
		for word := range strings.SplitSeq(line, ",") {
			row = append(row, testenv.Must(strconv.ParseFloat(word, 64))(t))
		}
		rows = append(rows, row)
	}
	return rows
}

// SameBits takes all NaNs to be the same.
func SameBits(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

// Close allows for another library's exp and log.
func Close(a, b float64) bool { return SameBits(a, b) || math.Abs(a-b) <= 1e-12*math.Abs(b) }
