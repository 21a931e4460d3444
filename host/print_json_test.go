package host

import (
	"errors"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/host/internal/report"
)

func TestARunIsPrintedAsAnyOtherJSON(t *testing.T) {
	result := &report.Run{Specializations: []*report.Specialization{}, Pruned: []string{`"specializations": [`}}
	for range 3 {
		var whole, piecemeal strings.Builder
		err := errors.Join(
			(&Host{Stdout: &whole, Version: "1"}).printJSON(result),
			(&Host{Stdout: &piecemeal, Version: "1"}).printRunJSON(result),
		)
		if err != nil || piecemeal.String() != whole.String() {
			t.Errorf("got (%v)\n%s\nwant\n%s", err, &piecemeal, &whole)
		}
		result.Specializations = append(result.Specializations, report.NewSpecialization("<\u202e>", "r0"))
	}
}
