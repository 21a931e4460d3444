package jsonschema

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"workloads/internal/harness"
)

// order is as encoding/json decodes it. About one in twenty is not valid.
func order(r *rand.Rand) map[string]any {
	doc := map[string]any{"sku": fmt.Sprintf("%s-%d", harness.Word(r), r.IntN(1e4)), "quantity": float64(1 + r.IntN(12))}
	if !harness.OneIn(r, 3) {
		doc["shipping"] = harness.Text(r, "standard", "standard", "express")
	}
	if harness.OneIn(r, 5) {
		doc["note"] = harness.Words(r, 3)
	}
	switch r.IntN(60) {
	case 0:
		doc["quantity"] = 0.0
	case 1:
		doc["shipping"] = "overnight"
	case 2:
		delete(doc, "sku")
	}
	return doc
}

// sorted puts the lines of an error in order, because the library lists the
// faults of a document as it meets them in a map.
func sorted(validate func(any) error) func(any) (kind string, lines []string) {
	return func(doc any) (string, []string) {
		err := validate(doc)
		if err == nil {
			return "", nil
		}
		return fmt.Sprintf("%T", err), slices.Sorted(slices.Values(strings.Split(err.Error(), "\n")))
	}
}

func TestSame(t *testing.T) {
	schema := harness.Load(t, compile, "order.json")
	original := func(doc any) error { return validate(schema, doc) }
	harness.Same(t, 50, sorted(original), sorted(Validate), func(r *rand.Rand) []any {
		doc := order(r)
		switch r.IntN(10) {
		case 0, 1:
			doc = harness.Spoil(r, doc)
		case 2:
			doc["sku"] = strings.Repeat(harness.Pick(r, "a", "é", "世", "\xff"), harness.Pick(r, 0, 2, 3, 20, 21))
		case 3:
			doc["quantity"] = harness.Pick[any](r, 1, 1.5, -1.0, 1e30, json.Number("2"), json.Number("2.0"), json.Number("0.5"), "2")
		case 4:
			return harness.Args(harness.Any(r))
		}
		return harness.Args(doc)
	})
}

func TestGain(t *testing.T) {
	schema := harness.Load(t, compile, "order.json")
	harness.Gain("jsonschema", harness.Many(10000, func(r *rand.Rand) any { return order(r) }),
		func(doc any) error { return validate(schema, doc) }, Validate)
}
