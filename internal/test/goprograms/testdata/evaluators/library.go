package subject

import (
	"encoding/base64"
	bin "encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"hash/fnv"
	"net/netip"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"
)

// The standard library, as it is.

func newBounds() []float64 { return []float64{0, 0.5, 1, 2.5, 5, 10, 25, 50, 100} }

// Static: newBounds
func trySearch(bounds []float64, x float64) int {
	return sort.Search(len(bounds), func(i int) bool { return bounds[i] >= x })
}

func newNames() []string { return []string{"a", "ab", "b", "true", "x.go"} }

// Static: newNames
func tryBinarySearch(names []string, name string) (int, bool) {
	return slices.BinarySearch(names, name)
}

// Reads tables.
func tryUnicode(r rune) (bool, bool) {
	return unicode.In(r, unicode.Han, unicode.Latin), unicode.IsLetter(r)
}

func newGlob() string { return "[a-c]*/?*.go" }

// Static: newGlob
func tryGlob(pattern, name string) (bool, error) { return filepath.Match(pattern, name) }

func tryParseInt(s string) int64 {
	n, err := strconv.ParseInt(s, 10, 32)
	if err != nil {
		return -1
	}
	return n
}

// Kept.
func tryAtoi(s string) (int, error) { return strconv.Atoi(s) }

// Reads tables.
func tryItoa(n int) string { return strconv.Itoa(n) + "/" + strconv.FormatUint(uint64(n), 16) }

// Slow.
// Reads tables.
func tryParseFloat(s string) (float64, bool) {
	x, err := strconv.ParseFloat(s, 64)
	return x, err == nil
}

func newTable() *crc32.Table { return crc32.MakeTable(crc32.Koopman) }

// Static: newTable
// Kept.
func tryChecksum(table *crc32.Table, data []byte) uint32 { return crc32.Checksum(data, table) }

func tryBucket(key string) uint32 {
	hash := fnv.New32a()
	hash.Write([]byte("salt"))
	hash.Write([]byte(key))
	return hash.Sum32() % 100
}

// Reads tables.
func tryBase64(out, data []byte) { base64.URLEncoding.Encode(out, data) }

// Kept.
func tryHex(data []byte) string { return hex.EncodeToString(data) }

func tryVarint(data, out []byte) []byte {
	n, _ := bin.Uvarint(data)
	return bin.BigEndian.AppendUint32(out, uint32(n))
}

func newPrefixes() []netip.Prefix {
	return []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8"), netip.MustParsePrefix("1.0.0.0/14")}
}

// Static: newPrefixes
func tryPrefixes(prefixes []netip.Prefix, address [4]byte) int {
	return slices.IndexFunc(prefixes, func(p netip.Prefix) bool { return p.Contains(netip.AddrFrom4(address)) })
}

func tryMedian(a, b, c, d, e int) int {
	values := []int{a, b, c, d, e}
	slices.Sort(values)
	return values[2]
}

func newFilter() string { return "a/+/b/#" }

// Static: newFilter
func tryTopic(filter, topic string) int {
	wanted, levels := strings.Split(filter, "/"), strings.Split(topic, "/")
	for i, level := range wanted {
		if level == "#" || i == len(levels) || level != "+" && level != levels[i] {
			return i
		}
	}
	return -1
}

func tryFields(s string) (count int) {
	for part := range strings.SplitSeq(s, "/") {
		if strings.ContainsAny(part, "ab") {
			count++
		}
	}
	return count
}
