package load

import (
	"context"
	"os"
	"path/filepath"

	"golang.org/x/tools/go/packages"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
)

// A Survey is several packages of the user's and all that they import, checked as one program. Its files have the
// names that [Load] gives them.
type Survey struct {
	Program *goinput.Program
	// Matched are the packages that were asked for, each after those that it imports.
	Matched []*packages.Package

	whole *Package
}

// NewSurvey reads the packages that some of the go command's patterns match in a folder.
func NewSurvey(ctx context.Context, folder string, patterns []string) (*Survey, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	whole := &Package{
		Folder: folder, Listed: map[string]*packages.Package{},
		paths: map[string]string{}, StandardFiles: map[string]bool{}, Texts: map[string][]byte{},
	}
	if whole.toolchain, err = findToolchain(ctx, folder); err != nil {
		return nil, err
	}
	survey := &Survey{whole: whole}
	listed, err := survey.list(ctx, patterns)
	if err != nil {
		return nil, err
	}
	for _, one := range listed {
		if err := whole.read(one); err != nil {
			return nil, err
		}
	}
	if survey.Program, err = goinput.Check(whole.Request()); err != nil {
		return nil, whole.compileError(err)
	}
	return survey, nil
}

// list finds the packages that match, and returns them with all that they import, in dependency order.
func (s *Survey) list(ctx context.Context, patterns []string) ([]*packages.Package, error) {
	scratch, err := os.MkdirTemp("", "nauxflow-go-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	tools := s.whole.toolchain
	overlay, _, err := tools.replaced.Extend(scratch, nil)
	if err != nil {
		return nil, err
	}
	flags := []string{"-compiled", "-overlay=" + overlay, "--"}
	listings, err := tools.listMatching(ctx, s.whole.Folder, flags, patterns)
	if err != nil {
		return nil, err
	}
	var listed []*packages.Package
	var faults diag.List
	for _, one := range listings {
		converted := one.asPackage(s.whole.Listed)
		s.whole.Listed[one.ImportPath] = converted
		switch {
		case one.Error != nil:
			faults = append(faults, s.whole.fromToolchain(one.complaint())...)
		case one.DepOnly:
		case one.Module == nil || !one.Module.Main:
			faults = append(faults, diag.New("GoPackage", "%s is not a package of your module", one.ImportPath).
				Try("name packages whose source you can change, such as ./..."))
		default:
			s.Matched = append(s.Matched, converted)
		}
		if one.ImportPath != "unsafe" {
			listed = append(listed, converted)
		}
	}
	const most = 10
	return listed, faults[:min(len(faults), most)].Err()
}

// Path returns where on disk one of the program's files is.
func (s *Survey) Path(name string) string { return s.whole.Path(name) }

// IsStandard reports whether the package with an import path is in the standard library.
func (s *Survey) IsStandard(path string) bool {
	listed := s.whole.Listed[path]
	return listed == nil || listed.Module == nil
}

// IsGenerated reports whether nauxflow wrote one of the program's files.
func (s *Survey) IsGenerated(name string) bool {
	return gofile.IsGenerated(s.whole.Texts[s.Path(name)])
}

// IsOwn reports whether the package with an import path is in a main module.
func (s *Survey) IsOwn(path string) bool {
	return !s.IsStandard(path) && s.whole.Listed[path].Module.Main
}
