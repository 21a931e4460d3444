package gostale

import (
	"regexp"
	"strings"
)

// Globs describes the files that some glob patterns match, as the arguments of [FileNames] do.
type Globs struct{ files, folders []string }

// Add adds a pattern of fileset, in which "**" crosses folders and "{a,b}" is a choice.
func (g *Globs) Add(glob string) {
	g.files = append(g.files, translate(glob, true))
	if strings.Contains(glob, "**") || strings.Contains(glob, "{") && strings.Contains(glob, "/") {
		g.folders = append(g.folders, ".*")
	} else {
		g.addFolders(glob, true)
	}
}

// AddName adds one path, which is no pattern.
func (g *Globs) AddName(name string) {
	g.Add(strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`).Replace(name))
}

// AddEmbedded adds a pattern of //go:embed, which also takes what is below a folder that it matches.
func (g *Globs) AddEmbedded(glob string) {
	below := `(/[^/._][^/]*)*`
	glob, all := strings.CutPrefix(glob, "all:")
	if all {
		below = `(/.*)?`
	}
	g.files = append(g.files, translate(glob, false)+below)
	g.folders = append(g.folders, translate(glob, false)+below)
	g.addFolders(glob, false)
}

// addFolders adds those on the way to what a pattern matches.
func (g *Globs) addFolders(glob string, extended bool) {
	for i, c := range glob {
		if c == '/' {
			g.folders = append(g.folders, translate(glob[:i], extended))
		}
	}
}

// Input returns the input that is the names of the files, at a place.
func (g *Globs) Input(what, place string) Input {
	return Input{
		What: what, Kind: FileNames, Args: []string{place, strings.Join(g.files, "|"), strings.Join(g.folders, "|")},
	}
}

// translate turns a glob into a regular expression. One that is malformed matches any name.
func translate(glob string, extended bool) string {
	var pattern strings.Builder
	choices := 0
	for rest := glob; rest != ""; {
		part, size := regexp.QuoteMeta(rest[:1]), 1
		switch {
		case extended && strings.HasPrefix(rest, "**/"):
			part, size = "(.*/)?", 3
		case extended && rest == "**":
			part, size = ".*", 2
		case rest[0] == '*':
			part = "[^/]*"
		case rest[0] == '?':
			part = "[^/]"
		case rest[0] == '\\' && len(rest) > 1:
			part, size = regexp.QuoteMeta(rest[1:2]), 2
		case rest[0] == '[' && strings.Contains(rest, "]"):
			size = strings.Index(rest, "]") + 1
			part = rest[:size]
			if extended && rest[1] == '!' {
				part = "[^" + rest[2:size]
			}
		case extended && rest[0] == '{':
			part, choices = "(", choices+1
		case choices > 0 && rest[0] == ',':
			part = "|"
		case choices > 0 && rest[0] == '}':
			part, choices = ")", choices-1
		}
		pattern.WriteString(part)
		rest = rest[size:]
	}
	if _, err := regexp.Compile(pattern.String()); err != nil {
		return ".*"
	}
	return pattern.String()
}
