package traps

func showAndMark(out []int) int {
	show(0)
	markFirst(out)
	return 1
}

func markFirst(out []int) { out[0] = 7 }

// The compiler makes the call first, so the write is there when the index is out of range.
func trapWriteBeforePanic(out, a []int, n int) int {
	if n < 3 {
		return 0
	}
	return a[3] + showAndMark(out)
}
