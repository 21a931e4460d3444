package conformance_test

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core/syntax"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/conformance"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/sdk"
)

var update = flag.Bool("update", false, "record again what the stock operations give on each vector")

// updateArchives runs every stored call, and writes the archives with the new results.
func updateArchives(t *testing.T) {
	for _, path := range testenv.Glob(t, "vectors", "*.txtar") {
		vectors := testenv.Must(conformance.ParseArchive(testenv.Read(t, path)))(t)
		for i := range vectors {
			record(t, &vectors[i])
		}
		if err := os.WriteFile(path, formatArchive(vectors), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func record(t *testing.T, v *conformance.Vector) {
	outputs, err := inproc.Operation(v.Operation).Run(t.Context(), v.Inputs)
	if err != nil && diag.From(err) == nil {
		t.Fatalf("%s on %s: %v", v.Operation, v.Name, err)
	}
	v.Outputs, v.Codes = outputs, diag.From(err).Codes()
	if v.Operation == "gogen.emit" || conformance.NeedsProof(v.Operation) {
		v.Outputs = nil // they are judged by meaning
	}
}

// formatArchive writes each run of vectors that share a name as one case.
func formatArchive(vectors []conformance.Vector) []byte {
	var archive txtar.Archive
	for len(vectors) > 0 {
		c := storedCase{name: vectors[0].Name}
		for len(vectors) > 0 && vectors[0].Name == c.name {
			c.addCall(vectors[0])
			vectors = vectors[1:]
		}
		archive.Files = append(archive.Files, txtar.File{Name: c.name + "/calls", Data: c.calls})
		for _, file := range c.files {
			archive.Files = append(archive.Files, asText(c.name+"/"+file.Name, file.Data))
		}
	}
	return txtar.Format(&archive)
}

type storedCase struct {
	name  string
	calls []byte
	files []txtar.File
}

func (c *storedCase) addCall(v conformance.Vector) {
	words := slices.Concat([]string{v.Operation}, c.addPorts(v.Inputs), []string{"->"}, c.addPorts(v.Outputs))
	if v.Codes != nil {
		words = append(words, "refused")
	}
	for _, code := range v.Codes {
		words = append(words, string(code))
	}
	c.calls = fmt.Appendln(c.calls, strings.Join(words, " "))
}

func (c *storedCase) addPorts(artifacts sdk.Artifacts) (words []string) {
	for _, port := range slices.Sorted(maps.Keys(artifacts)) {
		word := port
		if file := c.addFile(port, artifacts[port]); file != port {
			word += "=" + file
		}
		words = append(words, word)
	}
	return words
}

// addFile returns the name of the case's file with this content, which it adds if need be.
func (c *storedCase) addFile(port string, content []byte) string {
	for _, file := range c.files {
		if bytes.Equal(file.Data, content) {
			return file.Name
		}
	}
	name := port
	for n := 2; slices.ContainsFunc(c.files, func(file txtar.File) bool { return file.Name == name }); n++ {
		name = fmt.Sprint(port, n)
	}
	c.files = append(c.files, txtar.File{Name: name, Data: content})
	return name
}

// asText keeps a file that txtar can hold as it is, and writes any other in hexadecimal.
func asText(name string, content []byte) txtar.File {
	isText := utf8.Valid(content) && !bytes.ContainsAny(content, "\x00\r") && bytes.HasSuffix(content, []byte("\n"))
	if isText && !txtar.NeedsQuote(content) {
		return txtar.File{Name: name, Data: content}
	}
	var text []byte
	if program, err := canon.DecodeVerified(content); err == nil {
		for line := range strings.Lines(syntax.Print(program, nil)) {
			text = fmt.Appendln(text, strings.TrimSpace("# "+line))
		}
	}
	for line := range slices.Chunk(content, 60) {
		for _, b := range line {
			if b == 0 {
				text = append(text, '.')
			} else {
				text = fmt.Appendf(text, "%02x", b)
			}
		}
		text = append(text, '\n')
	}
	return txtar.File{Name: name + ".hex", Data: text}
}
