package variables

import (
	"maps"
	"slices"
	"sort"
	"strings"
)

type index struct {
	entries map[string]int
	listing string
}

var (
	codes   = map[string]int{"a": 1, "b": 2}
	clashes = map[string]int{"a": 1, "b": 1}
	opposed = map[string]string{"a": "b", "b": "c"}
	widths  = map[byte]int{'a': 1, 'b': 2}
)

var (
	sortedKeys   = slices.Sorted(maps.Keys(codes)) // constant
	gathered     = gather(codes)                   // constant
	inverse      = invert(codes)                   // constant
	reversed     = invert(opposed)                 // constant
	perKey       = describe(codes)                 // constant
	folded       = lowerSet(codes)                 // constant
	copied       = merge(codes, clashes)           // constant
	total, most  = totals(codes)                   // constant
	unlisted     = newIndex()                      // constant
	widthOf      [256]int                          // constant
	ambiguous    = invert(clashes)                 // ranges over a map
	computed     = invert(copied)                  // ranges over a map
	unsorted     = onlyChecked(codes)              // ranges over a map
	numbered     = enumerate(codes)                // ranges over a map
	counting     = countUp(codes)                  // ranges over a map
	lastSeen     = last(codes)                     // ranges over a map
	firstSeen    = firstOnly(codes)                // ranges over a map
	mixed        = mix(codes)                      // ranges over a map
	joined       = []string{join(codes)}           // ranges over a map
	overwritten  = twoWays(opposed)                // ranges over a map
	chained      = chain(opposed)                  // ranges over a map
	grown        = grow(map[int]bool{1: true})     // ranges over a map
	partial      = untilPanic(codes)               // ranges over a map
	byHelper     = viaHelper(codes)                // ranges over a map
	listed       = newIndex()                      // ranges over a map
	listedWhole  = newIndex()                      // ranges over a map
	listedEarly  = newIndex()                      // ranges over a map
	listedByType = newIndex()                      // ranges over a map
	fromListing  = len(listedEarly.listing)        // its initialization
	markedAside  = newMarked()                     // ranges over a map
	runningTotal [256]int                          // ranges over a map
)

func init() {
	for c, width := range widths {
		widthOf[c] = width
	}
}

func init() {
	for c, width := range widths {
		runningTotal[c] = runningTotal[c^3] + width
	}
}

func gather(m map[string]int) []string {
	keys := make([]string, 0, len(m))
	for key, n := range m {
		if n > 0 {
			keys = append(keys, key)
		}
	}
	sort.Strings(keys)
	return keys
}

func onlyChecked(m map[string]int) (keys []string) {
	for key := range m {
		keys = append(keys, key)
	}
	sort.StringsAreSorted(keys)
	return keys
}

func invert[K, V comparable](m map[K]V) map[V]K {
	inverse := map[V]K{}
	for k, v := range m {
		inverse[v] = k
	}
	return inverse
}

func newRule(name string, code int) *rule {
	return &rule{Name: strings.ToUpper(name), Codes: []int{code}}
}

func describe(m map[string]int) map[string]*rule {
	rules := map[string]*rule{}
	for name, code := range m {
		if code < 0 {
			panic(name)
		}
		rules[name] = newRule(name, code)
	}
	return rules
}

func lowerSet(m map[string]int) map[string]struct{} {
	set := map[string]struct{}{}
	for name := range m {
		set[strings.ToLower(name)] = struct{}{}
	}
	return set
}

func merge(a, b map[string]int) map[string]int {
	all := maps.Clone(a)
	maps.Copy(all, b)
	return all
}

func totals(m map[string]int) (sum, most int) {
	for key, n := range m {
		sum, most = sum+n, max(most, len(key))
	}
	return sum, most
}

func enumerate(m map[string]int) map[string]int {
	numbers := map[string]int{}
	for key := range m {
		numbers[key] = len(numbers)
	}
	return numbers
}

func countUp(m map[string]int) map[string]int {
	numbers, n := map[string]int{}, 0
	for key := range m {
		numbers[key] = n
		n++
	}
	return numbers
}

func last(m map[string]int) (found int) {
	for _, n := range m {
		found = n
	}
	return found
}

func firstOnly(m map[string]int) map[string]bool {
	set := map[string]bool{}
	for key, n := range m {
		if set[key] = true; n > 0 {
			break
		}
	}
	return set
}

func mix(m map[string]int) (hash int) {
	for _, n := range m {
		hash = (hash + n) ^ n
	}
	return hash
}

func join(m map[string]int) (all string) {
	for key := range m {
		all += key
	}
	return all
}

func twoWays(m map[string]string) map[string]int {
	side := map[string]int{}
	for from, to := range m {
		side[from], side[to] = 1, 2
	}
	return side
}

func chain(m map[string]string) map[string]int {
	depth := map[string]int{}
	for from, to := range m {
		depth[from] = depth[to] + 1
	}
	return depth
}

func grow(m map[int]bool) map[int]bool {
	for n := range m {
		m[(n+1)%100] = true
	}
	return m
}

func untilPanic(m map[string]int) (shares map[string]int) {
	defer func() { recover() }()
	shares = map[string]int{}
	for key, n := range m {
		shares[key] = 1 / (n - 1)
	}
	return shares
}

func (c *counter) next() int { c.n++; return c.n }

func viaHelper(m map[string]int) map[string]int {
	numbers, c := map[string]int{}, &counter{}
	for key := range m {
		numbers[key] = c.next()
	}
	return numbers
}

func newIndex() *index {
	made := &index{entries: map[string]int{"a": 1, "b": 2}}
	made.listing = join(made.entries)
	return made
}

func (x *index) mark() string {
	for key := range x.entries {
		x.entries[key] = 0
		break
	}
	return ""
}

func newMarked() *index {
	made := &index{entries: map[string]int{"a": 1, "b": 2}}
	made.listing = made.mark()
	return made
}

// Listings reads the field that depends on the order, of all but unlisted.
func Listings(key string) (int, string, bool) {
	return unlisted.entries[key] + markedAside.entries[key], listed.listing, (*listedWhole).isEmpty()
}

func (x index) isEmpty() bool { return x.listing == "" }

func ListingOf[T ~string]() T { return T(listedByType.listing) }
