package gogen

import (
	"fmt"
	"maps"
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gofile"
)

// This file gives the statements of a program from Go the lines of the original, by line directives. Those are
// comments. Nothing has checked the numbers that lead to them, so one that is out of range counts as none.

// hasLines reports whether the program is printed with directives.
func (p *program) hasLines() bool { return len(p.lines.Functions) == len(p.core.Functions) }

// findDirectives finds that of each term which has a line.
func (p *program) findDirectives() {
	if !p.hasLines() {
		return
	}
	directives := []string{""}
	for _, line := range p.lines.All {
		directives = append(directives, p.directiveFor(line))
	}
	directiveAt := func(numbers []uint32, i int) string {
		if i >= len(numbers) || int(numbers[i]) >= len(directives) {
			return ""
		}
		return directives[numbers[i]]
	}
	for i, f := range p.core.Functions {
		lines, exits := p.lines.Functions[i], 0
		for block := range f.Body.Blocks() {
			for j := range block.Lets {
				p.letLines[&block.Lets[j]] = directiveAt(lines.Locals, int(block.Lets[j].Local))
			}
			p.exitLines[&block.Exit] = directiveAt(lines.Exits, exits)
			exits++
		}
	}
}

// startDirective returns that of each Go function's first line, or "".
func (p *program) startDirective() string {
	if !p.hasLines() {
		return ""
	}
	return p.directiveFor(p.lines.Start)
}

// directiveFor gives a column to a line whose number another file has had. `go test -cover` knows the blocks of one
// file by lines and columns alone, and two that it took for one would spoil its whole profile.
func (f *file) directiveFor(line gofile.Line) string {
	const columnsApart = 1000
	if !slices.Contains(f.filesWithLine[line.Number], line.File) {
		f.filesWithLine[line.Number] = append(f.filesWithLine[line.Number], line.File)
	}
	if earlier := slices.Index(f.filesWithLine[line.Number], line.File); earlier > 0 {
		return fmt.Sprintf("%s:%d", line.Directive(), columnsApart*earlier)
	}
	return line.Directive()
}

// ignoreFile is for staticcheck, which finds fault with much that is right in a residual, such as x ^ 0.
const ignoreFile = "//lint:file-ignore * This is generated code."

// ignoreOriginals says the same under each name that a directive has given, since staticcheck goes by those.
func (f *file) ignoreOriginals() (text string) {
	names := slices.Concat(slices.Collect(maps.Values(f.filesWithLine))...)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		text += fmt.Sprintf("\n%s\n%s\nconst _ = 0\n", ignoreFile, gofile.Line{File: name, Number: 1}.Directive())
	}
	return text
}

// startLet and startExit are for what is printed next. A term with no line has that of the one before.

func (b *body) startLet(let *core.Let) {
	b.placeAt(b.letLines[let])
	b.nameAfter(b.termHash(let))
}

func (b *body) startExit(exit *core.Exit) { b.placeAt(b.exitLines[exit]) }
