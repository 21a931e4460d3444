package wire

import (
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"

	"github.com/nauxflow/nauxflow/diag"
)

// Warnings travel in the trailer of Run, one encoded Diagnostic in each value of this key. A host or a plugin that
// knows nothing of them is not disturbed, so the protocol's version stays.
const warningKey = "nauxflow-warning-bin"

// The trailer's limits, which keep it within the 64 KiB that a host takes.
const (
	mostWarnings     = 100
	mostWarningBytes = 32 << 10
)

// TrailerOf returns the trailer that carries warnings: as many of the first ones as fit.
func TrailerOf(warnings diag.List) (metadata.MD, error) {
	trailer, size := metadata.MD{}, 0
	for _, warning := range RefusalOf(warnings[:min(len(warnings), mostWarnings)]).GetDiagnostics() {
		encoded, err := proto.Marshal(warning)
		if err != nil {
			return nil, err
		}
		size += len(encoded)
		if size > mostWarningBytes {
			break
		}
		trailer.Append(warningKey, string(encoded))
	}
	return trailer, nil
}

// WarningsIn is the reverse of [TrailerOf].
func WarningsIn(trailer metadata.MD) (diag.List, error) {
	all := &Refusal{}
	for _, encoded := range trailer.Get(warningKey) {
		warning := &Diagnostic{}
		if err := proto.Unmarshal([]byte(encoded), warning); err != nil {
			return nil, err
		}
		all.Diagnostics = append(all.Diagnostics, warning)
	}
	return all.List(), nil
}
