package gostale

import (
	"regexp"
	"strings"
)

var (
	hclWord    = regexp.MustCompile(`^(?s:#[^\n]*|//[^\n]*|/\*.*?\*/|<<-?([\w-]+)\n|\pL[\pL\pN_-]*|\w+|.)`)
	hclNesting = map[string]int{"{": 1, "[": 1, "(": 1, "}": -1, "]": -1, ")": -1}
)

// hcl digests one block or attribute, less comments, layout and what is given to the function sensitive.
// The path has the header of each block on the way, such as "variable size".
func (c *checker) hcl(file string, path ...string) string {
	text, found := c.readText(file)
	if !found {
		return ""
	}
	var words, kept []string
	for text += "\n"; text != ""; {
		word := text[:c.hclWordSize(text)]
		text = text[len(word):]
		isComment := word[0] == '#' || strings.HasPrefix(word, "//") || strings.HasPrefix(word, "/*")
		if !isComment && word != " " && word != "\t" {
			words = append(words, word)
		}
	}
	secretDepth, previous := 0, ""
	for _, word := range c.hclItem(words, path) {
		holdsSecret := strings.Contains(strings.ReplaceAll(word, "nonsensitive(", ""), "sensitive(")
		if secretDepth > 0 || previous == "sensitive" && word == "(" {
			secretDepth += hclNesting[word]
		} else if word != "\n" && word != "," && !holdsSecret {
			kept = append(kept, word)
		}
		previous = word
	}
	return c.digest(kept)
}

// hclItem returns the words that follow the header of an item, in the words of a body.
func (c *checker) hclItem(words, path []string) []string {
	var found, header []string
	depth, start := 0, 0
	for i, word := range words {
		switch {
		case depth == 0 && word == "\n":
			if start > 0 && strings.Join(header, " ") == path[0] && len(path) == 1 {
				found = append(found, words[start:i]...)
			} else if start > 0 && strings.Join(header, " ") == path[0] && start+1 < i {
				found = append(found, c.hclItem(append(words[start+1:i-1:i-1], "\n"), path[1:])...)
			}
			header, start = nil, 0
		case start == 0 && (word == "=" || word == "{"):
			start = i
		case start == 0:
			header = append(header, strings.Trim(word, `"`))
		}
		depth += hclNesting[word]
	}
	return found
}

// hclWordSize measures the first word of a text. A quoted string or a heredoc is one word.
func (c *checker) hclWordSize(text string) int {
	match := hclWord.FindStringSubmatch(text)
	if match[1] != "" {
		return len(regexp.MustCompile(`^(?s:.*?\n[ \t]*` + match[1] + `[ \t]*(?m:$)|.*)`).FindString(text))
	}
	if text[0] != '"' {
		return len(match[0])
	}
	for i, depth := 1, 0; i < len(text); {
		rest, size := text[i:], 1
		switch {
		case depth > 0:
			size = c.hclWordSize(rest)
			depth += hclNesting[rest[:size]]
		case rest[0] == '"':
			return i + 1
		case rest[0] == '\\':
			size = 2
		case strings.HasPrefix(rest, "$${") || strings.HasPrefix(rest, "%%{"):
			size = 3
		case strings.HasPrefix(rest, "${") || strings.HasPrefix(rest, "%{"):
			size, depth = 2, 1
		}
		i += size
	}
	return len(text)
}
