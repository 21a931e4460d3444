package bundle

import (
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/dustin/go-humanize"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/stock"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// mostOthers bounds the files of a bundle, other than evidence, that are looked at.
const mostOthers = 1000

// A Bundle is a folder's content, read once. Nothing in it has been checked.
type Bundle struct {
	// Files has those that a validator takes.
	Files Files
	// Validators are those whose evidence is present.
	Validators []stock.Operation
	// Others lists every other file. If there are too many, it ends with "...".
	Others []string
	// Extras has the content of those others that the host has a use for, and could read: names, Go and reports.
	Extras Files
}

// Read reads a bundle whose files are each at most limit bytes, and together twice that.
func Read(dir string, limit uint64) (*Bundle, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, problem.Invalid.Wrap(diag.New("NotABundle", "%s is a file, and a bundle is a folder", dir).
			Try("name the folder that `nauxflow run` published"))
	}
	root, err := os.OpenRoot(dir) // so that a replacement meanwhile cannot mix two bundles
	if err != nil {
		return nil, text.Unreadable(dir, err)
	}
	defer root.Close()
	b, r := &Bundle{Files: Files{}, Extras: Files{}}, &reader{root: root, limit: limit, room: 2 * limit}
	if err := b.readEvidence(r); err != nil {
		return nil, problem.Refused.Wrap(err)
	}
	if err := b.findValidators(dir); err != nil {
		return nil, problem.Refused.Wrap(err)
	}
	b.readOthers(r)
	return b, nil
}

func (b *Bundle) readEvidence(r *reader) error {
	for _, validator := range stock.WithRole(stock.Validator) {
		for _, name := range validator.Files {
			_, err := r.root.Lstat(name)
			if os.IsNotExist(err) || b.Files[name] != nil {
				continue
			}
			b.Files[name], err = r.read(name)
			if err != nil {
				return diag.From(err).In(name)
			}
		}
	}
	return nil
}

// readOthers has no error to return: what it cannot read stays among the others, and so is reported as unchecked.
func (b *Bundle) readOthers(r *reader) {
	_ = fs.WalkDir(r.root.FS(), ".", func(path string, entry fs.DirEntry, err error) error {
		if len(b.Others) == mostOthers {
			b.Others = append(b.Others, "...")
			return fs.SkipAll
		}
		isFolder := err == nil && entry.IsDir()
		if path != folder.Marker && !IsEvidence(path) && !isFolder {
			b.Others = append(b.Others, path)
		}
		return nil
	})
	// The names come first, so that the rest cannot use up their room.
	wanted := []string{Names}
	for _, name := range b.Others {
		if IsGo(name) || strings.HasSuffix(name, "report") {
			wanted = append(wanted, name)
		}
	}
	for _, name := range wanted {
		if content, err := r.read(name); err == nil {
			b.Extras[name] = content
		}
	}
}

// findValidators takes each validator that has a file of its own in the bundle. All its files must then be there.
func (b *Bundle) findValidators(dir string) error {
	for _, validator := range stock.WithRole(stock.Validator) {
		var missing []string
		claimed := false
		for _, name := range validator.Files {
			if b.Files[name] == nil {
				missing = append(missing, name)
			} else if name != Source && name != Residual {
				claimed = true
			}
		}
		if !claimed {
			continue
		}
		if len(missing) > 0 {
			lacking := strings.Join(missing, ", ")
			return diag.New("IncompleteBundle", "%s lacks %s, which %s needs", dir, lacking, validator.Name).
				Try("copy the whole folder again, or produce it again with `nauxflow run`")
		}
		b.Validators = append(b.Validators, validator)
	}
	if len(b.Validators) == 0 {
		return diag.New("NoEvidence", "%s has neither r0d.evidence nor equiv.witness, so nothing in it can be admitted",
			dir).Try("name one result of `nauxflow run`, such as out/NAME or out/NAME/KEY; " +
			"`verify --all --against FILE.hcl` takes a whole folder of them")
	}
	return nil
}

// A reader reads regular files of at most limit bytes, until room bytes are used up.
type reader struct {
	root        *os.Root
	limit, room uint64
}

func (r *reader) read(name string) ([]byte, error) {
	const copyAgain = "a bundle holds plain files: copy it again, following links"
	unreadable := func(err error) error {
		return diag.New("UnreadableFile", "cannot read %s: %v", name, text.Cause(err)).Try("check its permissions")
	}
	info, err := r.root.Lstat(name)
	if err != nil {
		return nil, unreadable(err)
	}
	if !info.Mode().IsRegular() {
		return nil, diag.New("NotARegularFile", "%s is a link, folder, pipe or device", name).Try(copyAgain)
	}
	if uint64(info.Size()) > min(r.limit, r.room) {
		return nil, diag.New("BundleTooLarge", "%s takes the bundle past its limit of %s a file, and twice that in all",
			name, humanize.IBytes(r.limit)).Try("if you expect a bundle so large, raise --max-output")
	}
	r.room -= uint64(info.Size())
	file, err := r.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, unreadable(err)
	}
	defer file.Close()
	if opened, err := file.Stat(); err != nil || !os.SameFile(info, opened) {
		return nil, diag.New("NotARegularFile", "%s changed while it was read", name).Try(copyAgain)
	}
	content := make([]byte, info.Size())
	if _, err := io.ReadFull(file, content); err != nil {
		return nil, unreadable(err)
	}
	return content, nil
}
