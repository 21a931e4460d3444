package variables

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"embed"
	"encoding/base64"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"math/rand"
	"net/netip"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"example.com/variables/lib"
)

type rule struct {
	Name  string
	Codes []int
	err   error
}

//go:embed data.json
var text string // constant

//go:embed data.json

var raw []byte // constant

//go:embed data.json
var files embed.FS // constant

var ErrDenied = errors.New("denied") // exported

var Base = []int{1, 2} // exported

var (
	number   = 5                                                       // constant
	rules    = []rule{{"a", []int{1}, ErrDenied}, {err: io.EOF}}       // constant
	byName   = map[string]*rule{"a": {Name: "a"}}                      // constant
	pattern  = regexp.MustCompile(`(\pL+)-(\d+)`)                      // constant
	decoded  = decode(raw)                                             // constant
	streamed = stream(text)                                            // constant
	records  = readRecords(text)                                       // constant
	lines    = scan(text)                                              // constant
	doubled  = double(Base)                                            // constant
	sorted   = sortedCopy([]string{"b", "a"})                          // constant
	label    = []string{fmt.Sprintf("%d-%s", number, time.Hour)}       // constant
	hashed   = hash("a")                                               // constant
	seeded   = rand.New(rand.NewSource(1)).Intn(10)                    // constant
	prefix   = netip.MustParsePrefix("10.0.0.0/8")                     // constant
	epoch    = time.Date(2020, 1, 2, 0, 0, 0, 0, time.UTC)             // constant
	encoded  = []byte(base64.StdEncoding.EncodeToString(raw))          // constant
	letters  = []*unicode.RangeTable{unicode.Latin}                    // constant
	built    = build()                                                 // constant
	wrapped  = fmt.Errorf("bad: %w", ErrDenied)                        // constant
	steps    = []func(int) int{adder(1), func(x int) int { return x }} // constant
	kept     = lib.NewTree("a", "b")                                   // constant
	fromLib  = lib.Nth(1)                                              // constant
	either   = number > 1 && len(rules) > 1                            // constant
	guarded  struct {                                                  // constant
		sync.RWMutex
		n int
	}
	unzipped = unzip(raw) // constant
	filled   [4]int       // constant
)

var fromFiles, _ = files.ReadFile("data.json") // constant

func init() { fill() }

func fill() {
	for i := range filled {
		filled[i] = i
	}
}

func decode(data []byte) (m map[string][]int) {
	if err := json.Unmarshal(data, &m); err != nil {
		panic(err)
	}
	return m
}

func stream(data string) (v any) {
	if err := json.NewDecoder(strings.NewReader(data)).Decode(&v); err != nil {
		panic(fmt.Errorf("reading: %w", err))
	}
	return v
}

func readRecords(data string) [][]string {
	all, _ := csv.NewReader(strings.NewReader(data)).ReadAll()
	return all
}

func scan(data string) (numbers []int) {
	for scanner := bufio.NewScanner(strings.NewReader(data)); scanner.Scan(); {
		for field := range strings.FieldsSeq(scanner.Text()) {
			n, _ := strconv.Atoi(field)
			numbers = append(numbers, n)
		}
	}
	return numbers
}

func unzip(data []byte) []byte {
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	content, _ := io.ReadAll(reader)
	return content
}

func double(list []int) (twice []int) {
	for _, n := range list {
		twice = append(twice, 2*n)
	}
	return twice
}

func sortedCopy(list []string) []string {
	list = slices.Clone(list)
	sort.Slice(list, func(i, j int) bool { return list[i] < list[j] })
	sort.Strings(list)
	return list
}

func hash(s string) uint32 {
	h := fnv.New32a()
	h.Write([]byte(s))
	return h.Sum32()
}

func build() []string {
	var text strings.Builder
	var buffer bytes.Buffer
	fmt.Fprintf(&text, "%d", 1)
	buffer.WriteString(text.String())
	return []string{buffer.String()}
}

func adder(n int) func(int) int { return func(x int) int { return x + n } }

// Use only reads, though it passes the variables about.
func Use(s string) (int, error) {
	guarded.RLock()
	defer guarded.RUnlock()
	total := guarded.n + steps[0](number) + filled[1] + kept.Count() + len(decoded[s])
	if pattern.MatchString(s) || len(pattern.FindStringSubmatch(s)) > 0 || slices.Contains(sorted, s) {
		fmt.Println(rules, byName, strings.Join(label, pattern.ReplaceAllString(s, "")))
		return total, wrapped
	}
	own := lib.NewTree(s)
	own.Add(s)
	longer := append(doubled[:2:2], 1)
	return total + len(longer) + bytes.IndexByte(raw, 'a'), rules[0].err
}
