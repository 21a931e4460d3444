package conformance

import (
	"embed"
	"encoding/hex"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/sdk"
)

// archives holds the vectors. vectors/README.md describes their form.
//
//go:embed vectors/*.txtar
var archives embed.FS

// Vectors returns those of one operation, in order of name.
func Vectors(operation string) []Vector {
	return slices.DeleteFunc(slices.Clone(all()), func(v Vector) bool { return v.Operation != operation })
}

var all = sync.OnceValue(func() []Vector {
	vectors, err := readArchives()
	if err != nil {
		panic("conformance: the embedded vectors are damaged: " + err.Error())
	}
	slices.SortStableFunc(vectors, func(a, b Vector) int { return strings.Compare(a.Name, b.Name) })
	return vectors
})

func readArchives() ([]Vector, error) {
	names, err := fs.Glob(archives, "vectors/*.txtar")
	if err != nil {
		return nil, err
	}
	var vectors []Vector
	for _, name := range names {
		text, err := archives.ReadFile(name)
		if err != nil {
			return nil, err
		}
		more, err := parseArchive(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		vectors = append(vectors, more...)
	}
	return vectors, nil
}

func parseArchive(text []byte) ([]Vector, error) {
	var cases []txtar.File
	artifacts := map[string][]byte{}
	for _, file := range txtar.Parse(text).Files {
		name, isHex := strings.CutSuffix(file.Name, ".hex")
		switch {
		case path.Base(name) == "calls":
			cases = append(cases, file)
		case isHex:
			content, err := parseHex(string(file.Data))
			if err != nil {
				return nil, fmt.Errorf("%s: %w", file.Name, err)
			}
			artifacts[name] = content
		default:
			artifacts[name] = file.Data
		}
	}
	var vectors []Vector
	for _, c := range cases {
		for line := range strings.Lines(string(c.Data)) {
			v, err := parseCall(path.Dir(c.Name), line, artifacts)
			if err != nil {
				return nil, err
			}
			vectors = append(vectors, v)
		}
	}
	return vectors, nil
}

// parseHex reads hexadecimal in which a dot is a zero byte, and # starts a line of comment.
func parseHex(text string) ([]byte, error) {
	var digits strings.Builder
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "#") {
			digits.WriteString(strings.ReplaceAll(strings.TrimSpace(line), ".", "00"))
		}
	}
	return hex.DecodeString(digits.String())
}

// parseCall reads "OPERATION INPUT... -> OUTPUT..." or "OPERATION INPUT... -> refused CODE...".
func parseCall(name, line string, artifacts map[string][]byte) (v Vector, err error) {
	operation, rest, _ := strings.Cut(line, " ")
	inputs, result, _ := strings.Cut(rest, "->")
	v = Vector{Name: name, Operation: operation}
	if v.Inputs, err = parsePorts(name, inputs, artifacts); err != nil {
		return v, err
	}
	codes, refused := strings.CutPrefix(result, " refused ")
	if !refused {
		v.Outputs, err = parsePorts(name, result, artifacts)
		return v, err
	}
	for code := range strings.FieldsSeq(codes) {
		v.Codes = append(v.Codes, diag.Code(code))
	}
	return v, nil
}

// parsePorts reads words of the form PORT=FILE, or just PORT if the file has the port's name.
func parsePorts(name, words string, artifacts map[string][]byte) (sdk.Artifacts, error) {
	ports := sdk.Artifacts{}
	for word := range strings.FieldsSeq(words) {
		port, file, renamed := strings.Cut(word, "=")
		if !renamed {
			file = port
		}
		content, ok := artifacts[name+"/"+file]
		if !ok {
			return nil, fmt.Errorf("%s has no file %s", name, file)
		}
		ports[port] = content
	}
	return ports, nil
}
