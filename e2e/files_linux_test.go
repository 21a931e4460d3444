package e2e

import (
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
	"golang.org/x/text/encoding/unicode"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	crlf := func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }
	var clean map[string]string
	for _, save := range []func(string) string{
		func(s string) string { return s },
		func(s string) string { return "\ufeff" + crlf(s) },
		func(s string) string { return "\n\n" + strings.ReplaceAll(s, "\n", "\n \n") },
		func(s string) string {
			return testenv.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf(s)))(t)
		},
	} {
		p := newProject(t)
		p.tmp = filepath.Join(p.tmp, strings.Repeat("t", 120))
		_ = os.Mkdir(p.tmp, 0o700)
		// One name has its accent composed, and one has it apart, as macOS stores it.
		p.write("mon projet/p\u00e9.hcl", save("specialization \"s\" {\n"+
			"  for_each = fileset(\"mes donn\u00e9es\", \"*.json\")\n"+
			"  source = \"l'\u00e9chelle.nx\"\n  static_file = \"mes donn\u00e9es/${each.key}\"\n}\n"))
		p.write("mon projet/l'\u00e9chelle.nx", save(scaleSource))
		p.write("mon projet/mes donne\u0301es/cafe\u0301.json", save("{\n  \"k\": 3\n}\n"))
		p.write("a batch.jsonl", save("[1]\n[2]\n"))
		p.run(0, "run", "mon projet/p\u00e9.hcl", "--out", "r\u00e9sultats 1")
		bundle := "r\u00e9sultats 1/s/caf\u00e9.json"
		if got := p.run(0, "eval", bundle, "--batch", "a batch.jsonl").stdout; got != "6\n12\n" {
			t.Errorf("got %q", got)
		}
		files := p.tree(bundle)
		delete(files, "names") // which holds the text
		if clean == nil {
			clean = files
		}
		if !maps.Equal(files, clean) {
			t.Errorf("saved as %q, it gives another bundle", save("a\n"))
		}
	}
}

func TestALoneCarriageReturnEndsAComment(t *testing.T) {
	p := newProject(t)
	p.write("a.nx", "fn main(x: I64) -> I64 {\n  // double it\r  let x = x * 2;\n  x\n}\n")
	p.run(0, "eval", "a.nx", "--arg", "x=21").says("42\n")
}

func TestATerminalShowsLiveProgress(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	terminal, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil {
		t.Skipf("there are no terminals: %v", err)
	}
	defer terminal.Close()
	_ = unix.IoctlSetPointerInt(int(terminal.Fd()), unix.TIOCSPTLCK, 0)
	number := testenv.Must(unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPTN))(t)
	screen := testenv.Must(os.OpenFile("/dev/pts/"+strconv.Itoa(number), os.O_RDWR|unix.O_NOCTTY, 0))(t)
	cmd := p.command("run", "p.hcl")
	cmd.Stdout, cmd.Stderr = screen, screen
	if err := errors.Join(cmd.Start(), screen.Close()); err != nil {
		t.Fatal(err)
	}
	shown, _ := io.ReadAll(terminal) // which ends in an error once the command has
	testenv.Check(t, cmd.Wait())
	text := string(shown)
	if !strings.Contains(text, "[0/1]") ||
		!strings.Contains(text, "\r\x1b[Ks: \x1b[32madmitted") || strings.Contains(text, "[INFO]") {
		t.Errorf("the terminal got %q", text)
	}
	if logged := p.run(0, "run", "p.hcl").stderr; logged != "" && !strings.HasPrefix(logged, "[WARN]") {
		t.Errorf("a run that succeeds logs %q", logged)
	}
	p.run(0, "run", "p.hcl", "--log-level", "debug").says("[DEBUG] nauxflow: ran: specialization=s stage=validate")
}
