// Package bucket reads and writes objects at an S3 endpoint, with the settings that AWS's own tools read.
package bucket

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/relay"
)

const (
	// openTime bounds the first request, so that a store which is down costs a run little.
	openTime = 5 * time.Second
	// answerTime bounds the wait for a reply to start, and transferTime a whole request with its retries.
	answerTime   = 15 * time.Second
	transferTime = 10 * time.Minute
	attempts     = 3
)

// A Bucket is the objects under a prefix.
type Bucket struct {
	place    relay.Bucket
	endpoint *url.URL
	client   *minio.Core
}

// Open checks that the bucket is there, and that the key may read it.
func Open(ctx context.Context, place relay.Bucket) (*Bucket, error) {
	endpoint, err := endpointSetting()
	if err != nil {
		return nil, err
	}
	b := &Bucket{place: place, endpoint: endpoint}
	b.client, err = newClient(endpoint)
	if err != nil {
		return nil, b.explain(err)
	}
	ctx, cancel := context.WithTimeout(ctx, openTime)
	defer cancel()
	if _, err := b.Get(ctx, relay.Read{Name: "probe"}); err != nil {
		return nil, err
	}
	return b, nil
}

// endpointSetting has no default, so that nothing goes to a host that the user did not name.
func endpointSetting() (*url.URL, error) {
	const hint = "set AWS_ENDPOINT_URL_S3 to a URL such as http://127.0.0.1:9000, " +
		"or for Amazon S3 to https://s3.REGION.amazonaws.com"
	setting := cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"))
	if setting == "" {
		return nil, diag.New("StoreUnavailable", "the store is in S3, and no S3 endpoint is set").Try(hint)
	}
	endpoint, err := url.Parse(strings.TrimSpace(setting))
	isHTTP := err == nil && (endpoint.Scheme == "http" || endpoint.Scheme == "https")
	if !isHTTP || endpoint.Host == "" || strings.Trim(endpoint.Path, "/") != "" {
		return nil, diag.New("StoreUnavailable", "the S3 endpoint is not http://HOST or https://HOST").Try(hint)
	}
	return endpoint, nil
}

func newClient(endpoint *url.URL) (*minio.Core, error) {
	secure := endpoint.Scheme == "https"
	transport, err := minio.DefaultTransport(secure)
	if err != nil {
		return nil, err
	}
	transport.ResponseHeaderTimeout = answerTime
	// The library's provider for instance roles is left out: it asks the cloud's metadata address.
	providers := []credentials.Provider{&credentials.EnvAWS{}, &credentials.FileAWSCredentials{}}
	return minio.NewCore(endpoint.Host, &minio.Options{
		Creds:      credentials.NewChainCredentials(providers),
		Secure:     secure,
		Transport:  transport,
		Region:     cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"), "us-east-1"),
		MaxRetries: attempts,
	})
}

// Get reads an object.
func (b *Bucket) Get(ctx context.Context, read relay.Read) (relay.Object, error) {
	ctx, cancel := context.WithTimeout(ctx, transferTime)
	defer cancel()
	body, info, _, err := b.client.GetObject(ctx, b.place.Name, b.key(read.Name), minio.GetObjectOptions{})
	if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		return relay.Object{Missing: true}, nil
	}
	if err != nil {
		return relay.Object{}, b.explain(err)
	}
	defer body.Close()
	if info.Size > read.Limit {
		return relay.Object{Missing: true}, nil
	}
	content, err := io.ReadAll(io.LimitReader(body, read.Limit))
	if err != nil {
		return relay.Object{}, b.explain(err)
	}
	return relay.Object{Name: read.Name, Content: content}, nil
}

// Size returns the size of an object, which is zero if there is none.
func (b *Bucket) Size(ctx context.Context, name string) (int64, error) {
	info, err := b.client.StatObject(ctx, b.place.Name, b.key(name), minio.StatObjectOptions{})
	if err != nil && minio.ToErrorResponse(err).Code != minio.NoSuchKey {
		return 0, b.explain(err)
	}
	return info.Size, nil
}

// Put writes an object in one request.
func (b *Bucket) Put(ctx context.Context, object relay.Object) error {
	ctx, cancel := context.WithTimeout(ctx, transferTime)
	defer cancel()
	// Signing the whole body, and not chunk by chunk, is the form that every S3 server takes.
	digest := sha256.Sum256(object.Content)
	options := minio.PutObjectOptions{DisableContentSha256: true}
	body := bytes.NewReader(object.Content)
	key := b.key(object.Name)
	_, err := b.client.PutObject(ctx, b.place.Name, key, body, body.Size(), "", hex.EncodeToString(digest[:]), options)
	if err != nil {
		return b.explain(err)
	}
	return nil
}

func (b *Bucket) key(name string) string { return path.Join(b.place.Prefix, name) }

// explain says what went wrong, and which setting to look at.
func (b *Bucket) explain(err error) error {
	store := "s3://" + path.Join(b.place.Name, b.place.Prefix) + " at " + b.endpoint.Host
	response := minio.ToErrorResponse(err)
	isDenied := response.StatusCode == http.StatusForbidden || response.StatusCode == http.StatusUnauthorized
	switch {
	case response.Code == minio.NoSuchBucket:
		return diag.New("StoreUnavailable", "the store %s has no such bucket", store).
			Try("create the bucket %s, or check --store", b.place.Name)
	case isDenied || response.Code == "UnsupportedAlgorithm":
		return diag.New("StoreDenied", "the store %s refused the key: %s: %.200s", store, response.Code, err).
			Try("check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE; " +
				"the key must be allowed to get, put and list objects")
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	return diag.New("StoreUnavailable", "cannot use the store %s: %.300s", store, err).
		Try("check that the server is up, and AWS_ENDPOINT_URL_S3 and AWS_REGION")
}
