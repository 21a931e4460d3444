package store

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/internal/relay"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func open(t *testing.T) *Store { return testenv.Must(Open(t.Context(), t.TempDir(), nil))(t) }

func TestAWrongURLIsTheUsersMistake(t *testing.T) {
	for _, url := range []string{"gs://bucket", "s3://", "s3:///prefix", "s3://key:secret@bucket", "file://relative"} {
		_, err := Open(t.Context(), url, nil)
		if problem.ClassOf(err) != problem.Invalid || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", url, err)
		}
	}
}

func TestAnObjectIsWhatItsDigestSays(t *testing.T) {
	s, content := open(t), []byte("content")
	digest := testenv.Must(s.PutObject(t.Context(), content))(t)
	if _, err := s.GetObject(t.Context(), digest, 6); err == nil {
		t.Error("an object over the limit was read")
	}
	testenv.Write(t, s.URL, nameOf("objects", digest), "CONTENT")
	if _, err := s.GetObject(t.Context(), digest, 7); err == nil || !strings.Contains(err.Error(), "is damaged") {
		t.Errorf("a damaged object gives %v", err)
	}
	testenv.Must(s.PutObject(t.Context(), content))(t)
	if got, err := s.GetObject(t.Context(), digest, 7); !bytes.Equal(got, content) {
		t.Errorf("put again, it is %q: %v", got, err)
	}
}

func TestAnEntryServesOnlyItsOwnKey(t *testing.T) {
	s := open(t)
	cache := s.Cache(t.Context(), nil, hclog.NewNullLogger())
	key, other := canon.Hash{1}, canon.Hash{1, 2}
	if err := cache.Put(key, [][]byte{[]byte("output")}); err != nil {
		t.Fatal(err)
	}
	path := func(key canon.Hash) string { return filepath.Join(s.URL, nameOf("steps", key)) }
	if err := os.Link(path(key), path(other)); err != nil {
		t.Fatal(err)
	}
	if outputs, hit := cache.Get(key, 1, 6); !hit || string(outputs[0]) != "output" {
		t.Errorf("got %q", outputs)
	}
	if _, hit := cache.Get(other, 1, 6); hit {
		t.Error("an entry was taken under another key")
	}
	cache.Evict(key)
	if _, hit := cache.Get(key, 1, 6); hit {
		t.Error("an evicted entry was taken")
	}
}

// failing refuses every write, and every read too if it is down. It counts the requests that it fails.
type failing struct {
	objects
	down     bool
	failures int
}

func (f *failing) Put(context.Context, relay.Object) error {
	f.failures++
	return errors.New("refused")
}

func (f *failing) Get(ctx context.Context, read relay.Read) (relay.Object, error) {
	if f.down {
		f.failures++
		return relay.Object{}, errors.New("down")
	}
	return f.objects.Get(ctx, read)
}

func TestAFailingStoreIsTriedOnce(t *testing.T) {
	for _, down := range []bool{false, true} {
		s, key, outputs := open(t), canon.Hash{1}, [][]byte{{1}}
		_ = s.Cache(t.Context(), nil, hclog.NewNullLogger()).Put(key, outputs) // only a local cache gives errors
		broken := &failing{objects: s.objects, down: down}
		s.objects = broken
		var log bytes.Buffer
		cache := s.Cache(t.Context(), nil, hclog.New(&hclog.LoggerOptions{Output: &log}))
		for range 3 {
			_, hit := cache.Get(key, 1, 1)
			if err := cache.Put(key, outputs); err != nil || hit == down {
				t.Errorf("down is %v: hit is %v, and a put gives %v", down, hit, err)
			}
		}
		if broken.failures != 1 || strings.Count(log.String(), "going on without") != 1 {
			t.Errorf("down is %v: %d requests failed, and the log is:\n%s", down, broken.failures, &log)
		}
	}
}
