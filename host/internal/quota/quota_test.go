package quota

import (
	"errors"
	"slices"
	"testing"
	"time"
)

func TestEachBudgetKeepsItsPlaceInTheList(t *testing.T) {
	list := DefaultBudgets().List()
	for i := range list {
		list[i].Value = uint64(i + 1)
	}
	if got := BudgetsOf(list).List(); !slices.Equal(got, list) {
		t.Errorf("got %v", got)
	}
}

func TestLimitsAreReadAsUsersWriteThem(t *testing.T) {
	var limits Limits
	if err := errors.Join(limits.Set("memory", "4GiB"), limits.Set("idle", "1m")); err != nil {
		t.Fatal(err)
	}
	want := DefaultLimits()
	want.Memory, want.Idle = 4<<30, time.Minute
	if got := limits.Or(DefaultLimits()); got != want {
		t.Errorf("got %+v", got)
	}
	for name, value := range map[string]string{"memory": "0", "output": "2TiB", "time": "-1s", "idle": "10"} {
		if limits.Set(name, value) == nil {
			t.Errorf("%s = %s passes", name, value)
		}
	}
}
