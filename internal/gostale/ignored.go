package gostale

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// IsPrivate reports whether a file is kept from those who get a generated file, and is short enough to hold
// little but a secret. Then a digest of it would let them check guesses.
func IsPrivate(path, generated string) bool {
	const short = 64 << 10
	info, err := os.Stat(path)
	return err == nil && info.Size() < short && IsIgnored(path, generated)
}

// IsIgnored reports whether a .gitignore file keeps a file from being committed, and does not keep a generated one.
func IsIgnored(path, generated string) bool {
	return isIgnored(path) && !isIgnored(Path(generated, false))
}

// isIgnored does not ask git, so that a copy of the sources with no repository gives the same answer.
func isIgnored(path string) bool {
	path = filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path))
	var folders []string
	for folder := filepath.Dir(path); !slices.Contains(folders, folder); folder = filepath.Dir(folder) {
		folders = append(folders, folder)
		if _, err := os.Stat(filepath.Join(folder, ".git")); err == nil {
			break
		}
	}
	// The last rule that matches wins, and those of inner folders come last.
	ignored := false
	for _, folder := range slices.Backward(folders) {
		rules, _ := os.ReadFile(filepath.Join(folder, ".gitignore"))
		name, _ := filepath.Rel(folder, path)
		for line := range strings.Lines(string(rules)) {
			rule, negated := strings.CutPrefix(strings.TrimSpace(line), "!")
			if rule != "" && rule[0] != '#' && ruleMatches(rule, filepath.ToSlash(name), negated) {
				ignored = !negated
			}
		}
	}
	return ignored
}

// ruleMatches reports whether a rule covers a file. One that takes a folder back does not take back all that is in it.
func ruleMatches(rule, name string, negated bool) bool {
	rule, onlyFolders := strings.CutSuffix(rule, "/")
	if !strings.Contains(rule, "/") {
		rule = "**/" + rule
	}
	rule = strings.TrimPrefix(rule, "/")
	itself, _ := doublestar.Match(rule, name)
	below, _ := doublestar.Match(rule+"/**/*", name)
	return itself && !onlyFolders || below && !negated
}
