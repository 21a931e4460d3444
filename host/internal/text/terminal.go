package text

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/term"

	"github.com/nauxflow/nauxflow/diag"
)

// Line escapes whatever in s could drive a terminal or start a line.
func Line(s string) string { return escape(s, "\t") }

// Block is like [Line], but keeps line ends.
func Block(s string) string { return escape(s, "\t\n") }

func escape(s, keep string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsGraphic(r) || strings.ContainsRune(keep, r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

// Cut shortens s to about most bytes.
func Cut(s string, most int) string {
	if len(s) <= most {
		return s
	}
	return strings.ToValidUTF8(s[:most], "") + "..."
}

// Count gives "1 node" or "2 nodes".
func Count[N int | uint64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// A Colour is the parameter of an SGR sequence.
type Colour string

// The colours.
const (
	Red    Colour = "1;31"
	Green  Colour = "32"
	Yellow Colour = "33"
	Faint  Colour = "2"
)

// A Painted text is already safe, and [Printer.Printf] passes it on as it is.
type Painted string

// A Printer writes for people. It remembers its first error.
type Printer struct {
	to     io.Writer
	colour bool
	Err    error
}

// NewPrinter returns a printer that uses colour only on a terminal.
func NewPrinter(to io.Writer) *Printer {
	return &Printer{to: to, colour: Width(to) > 0 && os.Getenv("NO_COLOR") == ""}
}

// Width returns the columns of a terminal, and 0 for any other writer.
func Width(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" || !term.IsTerminal(int(file.Fd())) {
		return 0
	}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

// Paint colours one line of text.
func (p *Printer) Paint(c Colour, s string) Painted {
	if !p.colour {
		return Painted(Line(s))
	}
	return Painted("\x1b[" + string(c) + "m" + Line(s) + "\x1b[0m")
}

// Printf writes a line. Each string among args is escaped by [Line].
func (p *Printer) Printf(format string, args ...any) {
	for i, arg := range args {
		if s, ok := arg.(string); ok {
			args[i] = Line(s)
		}
	}
	if p.Err == nil {
		_, p.Err = fmt.Fprintf(p.to, format+"\n", args...)
	}
}

// Print writes text that has its own line ends, escaped by [Block].
func (p *Printer) Print(s string) {
	if p.Err == nil {
		_, p.Err = io.WriteString(p.to, Block(s))
	}
}

// Diagnostics writes each with its place, the user's line and its hint. The subject,
// if any, says what they are about.
func (p *Printer) Diagnostics(subject string, list diag.List) {
	p.diagnostics(Red, "error", subject, list)
}

// Warnings is [Printer.Diagnostics] for what does not stop a command.
func (p *Printer) Warnings(subject string, list diag.List) {
	p.diagnostics(Yellow, "warning", subject, list)
}

func (p *Printer) diagnostics(colour Colour, severity, subject string, list diag.List) {
	if subject != "" {
		subject += ": "
	}
	for _, d := range list {
		first, rest, _ := strings.Cut(d.Message, "\n")
		p.Printf("%s %s%s", p.Paint(colour, severity+"["+string(d.Code)+"]:"), subject, first)
		for line := range strings.Lines(rest) {
			p.Printf("    %s", strings.TrimSuffix(line, "\n"))
		}
		if place := d.Place.String(); place != "" {
			p.Printf("  --> %s", place)
		}
		p.snippet(d.Place)
		label := p.Paint(Yellow, "hint:")
		for line := range strings.Lines(d.Hint) {
			p.Printf("  %s %s", label, strings.TrimSuffix(line, "\n"))
			label = "     "
		}
	}
}

func (p *Printer) snippet(at diag.Place) {
	if at.Snippet == "" {
		return
	}
	p.Printf("  %4d | %s", at.Line, strings.ReplaceAll(at.Snippet, "\t", " "))
	if line := []rune(at.Snippet); at.Column > 0 {
		before := Line(string(line[:min(at.Column-1, len(line))]))
		p.Printf("  %*s | %*s%s", max(4, len(strconv.Itoa(at.Line))), "", len([]rune(before)), "", p.Paint(Red, "^"))
	}
}
