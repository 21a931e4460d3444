package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/nauxflow/nauxflow/examples/lightgbm"
)

// A forest is a model's folder, and the Predict that was generated of it.
type forest struct {
	folder    string
	generated func(row, out []float64) error
}

var forests []forest

func (f forest) race(dir string) {
	rows, out := drawRows(dir), make([]float64, 1)
	scoreAll := func(predict func(row, out []float64) error) func() float64 {
		return func() (sum float64) {
			for _, row := range rows {
				if err := predict(row, out); err != nil {
					log.Panic(err)
				}
				sum += out[0]
			}
			return sum
		}
	}
	tables := must(lightgbm.Load(f.folder, must(os.ReadFile(filepath.Join(dir, "model.txt"))), true))
	unspecialized := func(row, out []float64) error { return lightgbm.Evaluate(tables, row, out) }
	race("`Predict` of `"+filepath.Base(dir)+"`, a row", len(rows),
		contestant{"", scoreAll(f.generated)},
		contestant{"The same evaluator, unspecialized", scoreAll(unspecialized)},
		leavesOn(dir, rows))
}
