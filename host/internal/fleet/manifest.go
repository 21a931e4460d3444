package fleet

import (
	"bytes"
	"context"
	"encoding/hex"
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/store"
)

const (
	digestSize = len(canon.Hash{})
	// maxManifestSize has room for a million batches.
	maxManifestSize = 32 << 20
)

// writeManifest stores the digests of a run's parcels, back to back.
func writeManifest(ctx context.Context, s *store.Store, batches []packedBatch) (canon.Hash, error) {
	content := []byte(manifestDomain)
	for _, batch := range batches {
		content = append(content, batch.parcel[:]...)
	}
	return s.PutObject(ctx, content)
}

func readManifest(ctx context.Context, s *store.Store, digest canon.Hash) (parcels []canon.Hash, err error) {
	content, err := s.GetObject(ctx, digest, maxManifestSize)
	if err != nil {
		return nil, err
	}
	digests, hasDomain := bytes.CutPrefix(content, []byte(manifestDomain))
	if !hasDomain || len(digests)%digestSize != 0 {
		return nil, unreadable("manifest", digest)
	}
	for parcel := range slices.Chunk(digests, digestSize) {
		parcels = append(parcels, canon.Hash(parcel))
	}
	return parcels, nil
}

// parseDigest reads a digest that came through Temporal.
func parseDigest(text string) (canon.Hash, error) {
	digest, err := hex.DecodeString(text)
	if err != nil || len(digest) != digestSize {
		return canon.Hash{}, diag.New("FleetMismatch", "Temporal passed on %.80q, which is not a digest", text).
			Try("keep the queue for nauxflow's own workers and submitters")
	}
	return canon.Hash(digest), nil
}
