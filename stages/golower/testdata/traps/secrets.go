package traps

import (
	"bytes"
	"strings"
)

// No entry here can read a SECRET or a run of sevens, so no generated file may hold one.
// Every table is short enough to be printed as a list.

type account struct {
	name     string
	password string
	level    int
	pin      int
	weight   float64
	key      []byte
	tags     []string
	owner    *account
}

var settings = struct {
	verbose        bool
	section        string
	users, admins  []account
	pointers       []*account
	byName, tokens map[string]account
	sections       map[string][]string
	limits         map[string][]int
	loose          map[string]any
	words          []string
	numbers        []int
	data           []byte
	fields         [][]int16
	long           string
}{
	section: "public",
	users: []account{
		{name: "ann", password: "SECRET1", level: 1, pin: 7777777, key: []byte("SECRET"), tags: []string{"a", "b"}},
		{name: "bob", password: "SECRET2", level: 2, weight: 7777777.5, tags: []string{"c"}},
	},
	admins:   []account{{name: "SECRET", level: 7777777, tags: []string{"SECRET"}}},
	pointers: []*account{{name: "cy", password: "SECRET"}, nil, {name: "di", owner: &account{name: "SECRET"}}},
	byName:   manyAccounts(40),
	tokens:   manyAccounts(3),
	sections: map[string][]string{"private": {"SECRET"}, "public": {"x", "y"}, "rest": {"SECRET"}},
	limits:   map[string][]int{"private": {7777777}, "public": {1, 2}, "rest": {7777777}},
	loose: map[string]any{
		"db": map[string]any{"password": "SECRET"}, "routes": map[string]any{"a": "b", "ab": "c", "n": 1},
	},
	words:   []string{"SECRET", "one", "two", "SECRET"}[1:3],
	numbers: []int{7777777, 1, 2, 7777777},
	data:    []byte("SECRETopenSECRET"),
	fields:  cutFields([]int16{1, 2, 83, 69, 67, 3, 4, 83, 69, 67}),
	long:    "SECRET" + strings.Repeat("open ", 40) + "SECRET",
}

func manyAccounts(count int) map[string]account {
	all := map[string]account{}
	for i := range count {
		name := strings.Repeat("a", i)
		all[name] = account{name: name, password: "SECRET", level: i, pin: 7777777, key: []byte("SECRET")}
	}
	return all
}

func cutFields(all []int16) [][]int16 { return [][]int16{all[:2], all[5:7]} }

func trapOneFieldOfMany(i int) (string, int) { return settings.users[i].name, settings.users[i].level }

func trapCopyOfAStruct(i int) string {
	user := settings.users[i]
	return user.name
}

func findUser(name string) (account, bool) {
	for _, user := range settings.users {
		if user.name == name {
			return user, true
		}
	}
	return account{}, false
}

func trapStructAsAResult(name, other string) int {
	first, _ := findUser(name)
	second, _ := findUser(other)
	return first.level + second.level
}

func describeIf(verbose bool, password string, key byte) string {
	if verbose {
		return password + string(rune(key))
	}
	return ""
}

func trapFieldOfADeadBranch(i, j int) string {
	user := &settings.users[i]
	return user.name + describeIf(settings.verbose, user.password, user.key[j])
}

func trapSecondValueOfAType(i, j int) (string, int) {
	return settings.users[i].tags[j], len(settings.admins[0].tags)
}

func trapThroughPointers(i int) string { return settings.pointers[i].name }

func trapKeysAlone(name string) (bool, bool) {
	_, inLarge := settings.byName[name]
	_, inSmall := settings.tokens[name]
	return inLarge, inSmall
}

func trapOneFieldOfAMap(name string) int {
	return settings.byName[name].level + settings.tokens[name].level
}

func trapOneEntryOfAMap(i int) (string, int) {
	return settings.sections[settings.section][i], settings.limits[settings.section][i]
}

func trapOneEntryOfAnInterface(name string) string {
	text, _ := settings.loose["routes"].(map[string]any)[name].(string)
	return text
}

func trapSpareCapacity(i int) string { return settings.words[i] }

func trapPartOfATable(i int) (int, byte, string) {
	return settings.numbers[1:3][i], settings.data[6:10][i], settings.words[:1][i]
}

func trapPartOfBytes(s string) bool { return bytes.HasPrefix([]byte(s), settings.data[6:10]) }

func trapGapsBetweenSlices(i, j int) int16 { return settings.fields[i][j] }

func trapPartOfALongString(s string) int { return strings.Index(settings.long[6:206], s) }

// The two parts overlap, so they are written as one.
func trapOverlappingParts(i int) (byte, int) {
	return settings.long[6:200][i] + settings.long[10:206][i], settings.numbers[1:3][i] + settings.numbers[2:3][i>>1]
}

func trapKnownToFail(n int) int {
	if n > 0 {
		return settings.numbers[len(settings.data)] + int(settings.long[len(settings.long)])
	}
	return n
}

// The recursion stays in the residual, and returns whole structs.
func strongest(name string) account {
	if name == "" {
		return settings.users[0]
	}
	if found := strongest(name[1:]); name[0] != 'b' {
		return found
	}
	return settings.users[1]
}

func trapStructFromARecursion(name string) int { return strongest(name).level }
