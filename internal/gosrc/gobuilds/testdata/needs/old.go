//go:build old

package needs

func min(a, b float64) float64 { return b }
