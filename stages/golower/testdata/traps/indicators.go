package traps

// Only the first of these is lowered to no branch. Each of the others differs from it in one way.

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}

func oneUnless(b bool) int {
	if b {
		return 0
	}
	return 1
}

func twoIf(b bool) int {
	if b {
		return 2
	}
	return 0
}

func oneOrTwo(b bool) int {
	if b {
		return 1
	}
	return 2
}

func floatIf(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func oneIfSecond(_, b bool) int {
	if b {
		return 1
	}
	return 0
}

func pairIf(b bool) (int, int) {
	if b {
		return 1, 3
	}
	return 0, 4
}

func trapIndicators(a, b bool) (int, int, int, int, float64, int, int) {
	first, second := pairIf(a)
	return oneIf(a), oneUnless(a), twoIf(a), oneOrTwo(a), floatIf(a), oneIfSecond(a, b), first + second
}
