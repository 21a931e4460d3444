package sample

import "testing"

func TestRejected(t *testing.T) {
	if rejected(1, 5, 10) != 1 {
		t.Error("only 10 is no digit")
	}
}
