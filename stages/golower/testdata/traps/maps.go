package traps

import "strconv"

func numbered[K comparable](count int, key func(int) K) map[K]pair {
	m := map[K]pair{}
	for i := range count {
		m[key(i)] = pair{i, strconv.Itoa(i)}
	}
	return m
}

var (
	tiny      = map[string]int{"": 1, "a": 2, "ab": 3}
	middling  = numbered(20, func(i int) string { return "key/"[:i%5] + strconv.Itoa(i) })
	large     = numbered(300, func(i int) string { return strconv.Itoa(i * 7) })
	byInteger = numbered(100, func(i int) int8 { return int8(i * 5) })
	byStruct  = numbered(12, func(i int) pair { return pair{i % 4, "abc"[i/4:]} })
	byFloat   = map[float64]int{0: 1, 1.5: 3}
	byAny     = map[any]int{1: 1, "abc": 2, nil: 3, point{1, 1}: 4}
	nested    = map[bool]map[string][]int{true: {"a": {1, 2}}, false: nil}
	noMap     map[string]int
)

func trapStaticMaps(key string) (int, pair, bool, pair, int) {
	middle, found := middling[key]
	return tiny[key], middle, found, large[key], noMap[key] + len(noMap) + len(large)
}

// trapEveryKey finds each key, though the specializer cannot know which.
func trapEveryKey(i uint8) (sum int) {
	digits := "0123456789"
	key := digits[i%10:][:1] + digits[i/10%10:][:i/100%2]
	return large[key].n + large[key+"0"].n + middling["key/"[:i%5]+key].n
}

func trapKnownKeys() (int, int, int) { return large["21"].n, large["22"].n, middling["k1"].n }

func trapOtherKeys(n int8, x float64) (pair, pair, int, int) {
	return byInteger[n], byStruct[pair{int(n % 5), "abc"[n&3:]}], byFloat[x], byFloat[-0*x]
}

// Bails: to which the generated file has no way
func trapInterfaceKey(which uint8) int { return byAny[choose(which, 1)] }

func trapNestedMaps(outer bool, key string) (bool, int) {
	return nested[outer] == nil, len(nested[outer][key])
}

func trapDynamicMaps(m map[string]pair, values map[string]any, key string) (pair, bool, int, bool, int) {
	found, ok := m[key]
	n, _ := values[key].(int)
	return found, ok, len(m), m == nil, n
}

func trapDynamicSet(set map[string]struct{}, key string) bool {
	_, ok := set[key]
	return ok
}

func trapRangeOverMap(n int) int {
	if n > 3 {
		for _, v := range tiny {
			n += v
		}
	}
	return n
}

func trapLocalMap(n int) int {
	if n > 3 {
		return map[int]int{4: 1}[n]
	}
	return n
}

func trapWritesDynamicMap(m map[string]int, key string) {
	if key != "" {
		m[key]++
	}
}
