package syntax_test

import (
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/internal/test/heaps"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/internal/test/testgen"
	"github.com/nauxflow/nauxflow/internal/test/vectors"
)

func TestGeneratedProgramsPrintBack(t *testing.T) {
	for seed := range *programs {
		for _, profile := range []testgen.Profile{testgen.X1, testgen.X2, testgen.Foreign} {
			requirePrintsBack(t, testgen.Generate(seed, profile).Program, nil)
		}
	}
}

func TestProgramsWithAHeapPrintBack(t *testing.T) {
	for seed := range uint64(30) {
		requirePrintsBack(t, heaps.Fickle(seed), nil)
	}
}

func TestEveryVectorSurvivesPrintAndParse(t *testing.T) {
	survive := func(t *testing.T, source []byte) {
		requirePrintsBack(t, testenv.Must(canon.DecodeVerified(source))(t), nil)
	}
	vectors.EachCase(t, func(t *testing.T, c vectors.Case) { survive(t, c.Source) })
	for _, p := range vectors.Programs(t) {
		if len(p.Codes) == 0 {
			survive(t, p.Source)
		}
	}
	for _, pattern := range []string{"bench/*/source.core", "bundles/*/residual.core"} {
		for _, path := range testenv.Glob(t, vectors.Path(pattern)) {
			survive(t, testenv.Read(t, path))
		}
	}
}
