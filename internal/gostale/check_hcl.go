package gostale

import (
	"regexp"
	"strings"
)

var hclWord = regexp.MustCompile(`^(?:#.*|//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|\pL[\pL\pN_-]*|\w+|(?s:.))`)

var hclNesting = map[string]int{"{": 1, "[": 1, "(": 1, "}": -1, "]": -1, ")": -1}

// hcl digests one block or attribute, less comments, layout and what is given to the function sensitive.
// The path has the header of each block on the way, such as "variable size".
func (c *checker) hcl(file string, path ...string) string {
	text, found := c.readText(file)
	if !found {
		return ""
	}
	var words, kept []string
	for text += "\n"; text != ""; {
		word := c.hclFirst(text)
		text = text[len(word):]
		if !strings.ContainsAny(word[:1], "# \t,") && !strings.HasPrefix(word, "//") && !strings.HasPrefix(word, "/*") {
			words = append(words, word)
		}
	}
	for _, word := range c.hclItem(words, path) {
		if word != "\n" {
			kept = append(kept, word)
		}
	}
	if strings.Contains(strings.Join(kept, ""), "sensitive(") {
		c.need("secrets")
		kept = c.hclLessSecrets(kept)
	}
	return c.digest(kept)
}

func (c *checker) hclLessSecrets(words []string) (kept []string) {
	depth, previous := 0, ""
	for _, word := range words {
		if depth > 0 || previous == "sensitive" && word == "(" {
			depth += hclNesting[word]
		} else if !strings.Contains(strings.ReplaceAll(word, "nonsensitive(", ""), "sensitive(") {
			kept = append(kept, word)
		}
		previous = word
	}
	return kept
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
			}
			if start > 0 && strings.Join(header, " ") == path[0] && len(path) > 1 && start+1 < i {
				c.need("inner items")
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

// hclFirst returns the first word of a text. A quoted string or a heredoc is one word.
func (c *checker) hclFirst(text string) string {
	word := hclWord.FindString(text)
	if strings.HasPrefix(text, "<<") {
		c.need("heredocs")
		end := regexp.MustCompile(`^<<-?([\w-]*)`).FindStringSubmatch(text)[1]
		return regexp.MustCompile(`^(?s:.*?\n[ \t]*` + end + `[ \t]*(?m:$)|.*)`).FindString(text)
	}
	if word == `"` || word[0] == '"' && (strings.Contains(word, "${") || strings.Contains(word, "%{")) {
		c.need("templates")
		return text[:c.hclTemplateSize(text)]
	}
	return word
}

// hclTemplateSize measures a quoted string, which may have others inside it.
func (c *checker) hclTemplateSize(text string) int {
	for i, depth := 1, 0; i < len(text); {
		rest, size := text[i:], 1
		switch {
		case depth > 0:
			size = len(c.hclFirst(rest))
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
