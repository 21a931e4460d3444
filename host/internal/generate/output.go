package generate

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
)

// An output is one Go file, and all that goes in it.
type output struct {
	// path is absolute.
	path   string
	blocks []*config.GoBlock
	specs  []*config.Spec

	// content is nil if there is none to write: a specialization was not admitted, or err is set.
	content []byte
	err     error
	// builds is what the file has for the builds that it is not right in.
	builds outputBuilds
	// verdict is how its functions fared against their originals.
	verdict outputVerdict
	// origins remembers the answers of originsOf.
	origins map[*config.GoBlock]config.Origins
	// language is the build constraint that gives it and its companions the Go that they need, or "".
	language string
}

// outputsOf returns a file's outputs, in order of path.
func outputsOf(file *config.File) []*output {
	byPath, byBlock := map[string]*output{}, map[*config.GoBlock]*output{}
	for _, block := range file.GoBlocks {
		path, _ := filepath.Abs(block.File)
		if byPath[path] == nil {
			byPath[path] = &output{path: path, origins: map[*config.GoBlock]config.Origins{}}
		}
		byPath[path].blocks = append(byPath[path].blocks, block)
		byBlock[block] = byPath[path]
	}
	for _, spec := range file.Specs {
		if out := byBlock[spec.Go]; out != nil {
			out.specs = append(out.specs, spec)
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b *output) int { return cmp.Compare(a.path, b.path) })
}

func (out *output) holds(spec *config.Spec) bool { return slices.Contains(out.blocks, spec.Go) }

// firstSpec returns the specialization of a block, or that of its first key.
func (out *output) firstSpec(block *config.GoBlock) *config.Spec {
	return out.specs[slices.IndexFunc(out.specs, func(spec *config.Spec) bool { return spec.Go == block })]
}

// originsOf returns what a block was evaluated from.
func (out *output) originsOf(block *config.GoBlock) config.Origins {
	if _, isKnown := out.origins[block]; !isKnown {
		out.origins[block] = out.firstSpec(block).Origins()
	}
	return out.origins[block]
}

// checkBlocks finds the mistakes that need no run.
func (out *output) checkBlocks() error {
	for _, block := range out.blocks {
		if block.Test && !out.firstSpec(block).IsGo {
			return mistakeAt(block.Place("test"), diag.New("BadUsage",
				"test compares with an original Go function, and %s has none", block.Title).Try("leave test out"))
		}
	}
	return nil
}
