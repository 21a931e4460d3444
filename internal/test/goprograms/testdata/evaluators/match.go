package subject

import "strings"

// Matchers: tries, a router, and two kinds of regular expression.

type trie struct {
	children map[rune]*trie
	value    int
}

var keywords = []string{"a", "ab", "abc", "if", "int", "interface", "é", "世界"}

func newTrie() *trie {
	root := &trie{}
	for i, word := range keywords {
		node := root
		for _, r := range word {
			if node.children == nil {
				node.children = map[rune]*trie{}
			}
			if node.children[r] == nil {
				node.children[r] = &trie{}
			}
			node = node.children[r]
		}
		node.value = i + 1
	}
	return root
}

// Static: newTrie
func tryTrieOfMaps(node *trie, s string) (longest int) {
	for _, r := range s {
		next, ok := node.children[r]
		if !ok {
			break
		}
		if node = next; node.value != 0 {
			longest = node.value
		}
	}
	return longest
}

type route struct {
	segments []string
	id       int
}

func newRoutes() (routes []route) {
	for i, pattern := range []string{"/users", "/users/:id", "/users/:id/posts", "/files/*", "/:a/:b"} {
		routes = append(routes, route{strings.Split(pattern[1:], "/"), i})
	}
	return routes
}

func (r route) match(path string) (parameters [2]string, ok bool) {
	count := 0
	for _, want := range r.segments {
		if !strings.HasPrefix(path, "/") {
			return parameters, false
		}
		segment, _, _ := strings.Cut(path[1:], "/")
		switch {
		case want == "*":
			parameters[count] = path[1:]
			return parameters, true
		case want[0] == ':':
			parameters[count] = segment
			count++
		case want != segment:
			return parameters, false
		}
		path = path[1+len(segment):]
	}
	return parameters, path == ""
}

// Static: newRoutes
func tryRouter(routes []route, path string) (int, [2]string) {
	for _, r := range routes {
		if parameters, ok := r.match(path); ok {
			return r.id, parameters
		}
	}
	return -1, [2]string{}
}

func newPattern() string { return "a.*b*/.$" }

// Static: newPattern
func tryBacktracking(pattern, text string) bool {
	for start := range len(text) + 1 {
		if matchesAt(pattern, text[start:]) {
			return true
		}
	}
	return false
}

func matchesAt(pattern, text string) bool {
	if pattern == "" || pattern == "$" {
		return pattern == "" || text == ""
	}
	takesOne := text != "" && (pattern[0] == '.' || pattern[0] == text[0])
	if len(pattern) > 1 && pattern[1] == '*' {
		return matchesAt(pattern[2:], text) || takesOne && matchesAt(pattern, text[1:])
	}
	return takesOne && matchesAt(pattern[1:], text[1:])
}

// A matcher calls next with each place at which it can end.
type matcher interface {
	match(text string, at int, next func(int) bool) bool
}

type (
	literal string
	either  []matcher
	then    struct{ first, second matcher }
)

func (l literal) match(text string, at int, next func(int) bool) bool {
	return strings.HasPrefix(text[at:], string(l)) && next(at+len(l))
}

func (e either) match(text string, at int, next func(int) bool) bool {
	for _, m := range e {
		if m.match(text, at, next) {
			return true
		}
	}
	return false
}

func (t then) match(text string, at int, next func(int) bool) bool {
	return t.first.match(text, at, func(at int) bool { return t.second.match(text, at, next) })
}

func newMatcher() matcher {
	return then{either{literal("a"), literal("ab")}, then{either{literal("b"), literal("")}, literal("/")}}
}

// Static: newMatcher
func tryContinuations(m matcher, text string) bool {
	return m.match(text, 0, func(at int) bool { return at == len(text) })
}
