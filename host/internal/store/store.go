// Package store keeps bytes between runs: in this machine's cache, and in the store that machines share, which is a
// folder or a prefix in an S3 bucket.
//
// Neither is trusted. Whatever is read is checked against the digest or the key that it was asked for by. Nothing
// needs more of a store than to get and put whole objects. It holds:
//
//	objects/  artifacts and a fleet's parcels, each under its digest
//	steps/    the outputs of stages, each under its cache key
//	runs/     notes about a fleet's runs, which are only ever hints
package store

import (
	"context"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/internal/relay"
)

// A Store may be used by any number of goroutines and machines at once.
type Store struct {
	// URL is the store's name, in one spelling.
	URL     string
	objects objects
}

// objects is a folder or a bucket.
type objects interface {
	Get(ctx context.Context, read relay.Read) (relay.Object, error)
	Size(ctx context.Context, name string) (int64, error)
	Put(ctx context.Context, object relay.Object) error
}

// Open checks that the store at a URL answers. It calls startRelay only for a store in S3. If the URL itself
// is wrong, the error's class is [problem.Invalid].
func Open(ctx context.Context, url string, startRelay func() (*relay.Client, error)) (*Store, error) {
	scheme, rest, hasScheme := strings.Cut(url, "://")
	if !hasScheme {
		return openFolder(url)
	}
	bucket, prefix, _ := strings.Cut(rest, "/")
	switch {
	case scheme == "file" && filepath.IsAbs(rest):
		return openFolder(rest)
	case scheme == "s3" && bucket != "" && !strings.ContainsAny(bucket, "@:?"):
		return openBucket(ctx, relay.Bucket{Name: bucket, Prefix: path.Clean("/" + prefix)[1:]}, startRelay)
	}
	// The URL is not repeated, since it may hold a password.
	fault := diag.New("BadUsage", "--store is neither a folder nor s3://BUCKET/PREFIX").
		Try("an S3 server's address goes in AWS_ENDPOINT_URL_S3, and its key in AWS_ACCESS_KEY_ID and " +
			"AWS_SECRET_ACCESS_KEY")
	return nil, problem.Invalid.Wrap(fault)
}

func openBucket(ctx context.Context, bucket relay.Bucket, startRelay func() (*relay.Client, error)) (*Store, error) {
	client, err := startRelay()
	if err != nil {
		return nil, err
	}
	if err := client.OpenBucket(ctx, bucket); err != nil {
		return nil, err
	}
	return &Store{URL: "s3://" + path.Join(bucket.Name, bucket.Prefix), objects: client}, nil
}

// nameOf spreads the objects of a section over 256 folders.
func nameOf(section string, hash canon.Hash) string {
	digits := hash.String()
	return path.Join(section, digits[:2], digits)
}

// PutObject stores content under its digest. It writes even if the object is there, which mends a damaged one.
func (s *Store) PutObject(ctx context.Context, content []byte) (canon.Hash, error) {
	digest := canon.HashOf(content)
	return digest, s.objects.Put(ctx, relay.Object{Name: nameOf("objects", digest), Content: content})
}

// GetObject returns the content that has a digest, if it is at most limit bytes.
func (s *Store) GetObject(ctx context.Context, digest canon.Hash, limit int64) ([]byte, error) {
	// Some servers show an object while another machine is writing it again, so one bad read proves nothing.
	const reads, pause = 3, 100 * time.Millisecond
	for read := 1; ; read++ {
		object, err := s.objects.Get(ctx, relay.Read{Name: nameOf("objects", digest), Limit: limit})
		switch {
		case err != nil:
			return nil, err
		case !object.Missing && canon.HashOf(object.Content) == digest:
			return object.Content, nil
		case read < reads:
			time.Sleep(pause)
		case object.Missing:
			return nil, diag.New("StoreDamaged", "the store %s lacks the object %.12s", s.URL, digest).
				Try("give the submitter and every worker the same --store, and run again")
		default:
			return nil, diag.New("StoreDamaged", "the object %.12s in the store %s is damaged", digest, s.URL).
				Try("run again, which writes it afresh; and find out what else writes to the store")
		}
	}
}

// MarkRun notes whether a run has a submitter that is yet to collect its results.
func (s *Store) MarkRun(ctx context.Context, id canon.Hash, uncollected bool) error {
	note := "collected"
	if uncollected {
		note = uncollectedNote
	}
	return s.objects.Put(ctx, relay.Object{Name: nameOf("runs", id), Content: []byte(note)})
}

const uncollectedNote = "uncollected"

// IsUncollected returns what [Store.MarkRun] last noted. A false answer can only repeat work, or bring back
// the results that the workers gave last time.
func (s *Store) IsUncollected(ctx context.Context, id canon.Hash) (bool, error) {
	note, err := s.objects.Get(ctx, relay.Read{Name: nameOf("runs", id), Limit: int64(len(uncollectedNote))})
	return string(note.Content) == uncollectedNote, err
}
