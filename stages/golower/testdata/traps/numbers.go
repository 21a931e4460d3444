package traps

import (
	"math"
	"math/bits"
)

type integer interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~int | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uint | ~uintptr
}

func arithmetic[T integer](x, y T) [12]T {
	return [...]T{x + y, x - y, x * y, x & y, x | y, x ^ y, x &^ y, -x, ^x, min(x, y), max(x, y, 3), (x + y) >> 1}
}

func order[T integer | float64 | string](x, y T) [6]bool {
	return [...]bool{x < y, x <= y, x > y, x >= y, x == y, x != y}
}

func trapInt8(x, y int8) ([12]int8, [6]bool)       { return arithmetic(x, y), order(x+y, x*y) }
func trapUint8(x, y uint8) ([12]uint8, [6]bool)    { return arithmetic(x, y), order(x-y, ^y) }
func trapInt16(x, y int16) ([12]int16, [6]bool)    { return arithmetic(x, y), order(-x, x-y) }
func trapInt32(x, y int32) ([12]int32, [6]bool)    { return arithmetic(x, y), order(x, y) }
func trapUint32(x, y uint32) ([12]uint32, [6]bool) { return arithmetic(x, y), order(-x, y) }
func trapInt64(x, y int64) ([12]int64, [6]bool)    { return arithmetic(x, y), order(x, y) }
func trapUint64(x, y uint64) ([12]uint64, [6]bool) { return arithmetic(x, y), order(x, y) }

func trapDivide(x, y int64) (int64, int64, uint64, uint64) {
	return x / y, x % y, uint64(x) / uint64(y), uint64(x) % uint64(y)
}

func trapLeastByMinusOne(y int8) (int64, int64, int64, int64) {
	y = y%2 - 1
	least8, least32, least64 := int8(math.MinInt8), int32(math.MinInt32), int64(math.MinInt64)
	return int64(least8 / y), int64(least32 / int32(y)), least64 / int64(y), least64 % int64(y)
}

func trapUnusedDivision(x, y int) int {
	_ = x / (y % 3)
	return x
}

func trapShift(x int64, n int8) (int64, int64, int64, uint64, int64, uint64, int64) {
	return x << n, x >> n, int64(int8(x) << n), uint64(uint16(x) << n), int64(int32(x) >> n), uint64(x) >> n, 1 << n
}

func trapHugeShift(x int32, n uint64) (int32, int32, uint32) { return x << n, x >> n, uint32(x) >> n }

func trapWiden(x int64) [9]int64 {
	return [...]int64{
		int64(uint8(x)), int64(int8(x)), int64(uint16(int8(x))), int64(int16(uint8(x))), int64(uint32(int32(x))),
		int64(int32(uint32(x))), int64(uint64(int8(x)) >> 60), int64(int8(uint8(x))), int64(uintptr(x) >> 1),
	}
}

func trapFloatToInteger(x float64) (int64, int64, int64, int64, uint64, uint64, uint64) {
	return int64(x), int64(int32(x)), int64(int16(x)), int64(int8(x)), uint64(x), uint64(uint32(x)), uint64(uint8(x))
}

var oddFloats = []float64{math.NaN(), math.Inf(1), -1e30, 1 << 31, -1, 1 << 63, 300.5, math.Copysign(0, -1)}

func trapStaticFloatToInteger(n int) (sum [4]int64) {
	for i, x := range oddFloats {
		sum[0] += int64(int32(x)) * int64(i+n)
		sum[1] ^= int64(x) >> i
		sum[2] ^= int64(uint64(x) >> i)
		sum[3] += int64(uint8(x))
	}
	return sum
}

func trapIntegerToFloat(x int64) (float64, float64, float64, float32, float32) {
	return float64(x), float64(uint64(x)), float64(uint32(x)), float32(x), float32(uint64(x))
}

func trapFloat(x, y float64) ([6]bool, [8]float64) {
	return order(x, y), [...]float64{-x, x / y, x - x, 0 - x, x + 0, min(x, y), max(x, y), min(0, -0*x)}
}

func trapFloat32(x, y float32) (float64, float64, int32) {
	return float64(x/y + 0.1), float64(float32(float64(x)*1.1) - y), int32(x)
}

func trapMath(x, y float64) (float64, float64, float64, float64, bool) {
	whole, fraction := math.Modf(x)
	return math.Abs(x) + math.Sqrt(y), math.Pow(x, y), math.Max(x, y), whole - math.Floor(fraction), math.IsNaN(x)
}

// Bails: the bits of a NaN
func trapBitsOfFloat(x float64) (uint64, bool, float64) {
	return math.Float64bits(-x), math.Signbit(-x), math.Copysign(2, x)
}

func trapBits(x, y uint64) (int, uint, uint64, uint64, uint64) {
	sum, carry := bits.Add64(x, y, 0)
	quotient, _ := bits.Div64(x%3, y, x%7)
	return bits.TrailingZeros32(uint32(x)) + bits.Len(uint(y)), bits.RotateLeft(uint(x), int(y)), sum, carry, quotient
}

func trapComplex(x float64) float64 {
	if x < 1 {
		return x
	}
	var z complex128 = 2i
	for range 2 {
		z *= z
	}
	return real(z)
}
