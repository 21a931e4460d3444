// Package bucket reads and writes objects at an S3 endpoint. AWS's own SDK finds the key and the region, so they
// are those that AWS's tools would use. The requests are made by minio-go, which is smaller than AWS's client.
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

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/relay"
)

// attempts is how often minio sends a request that fails in a way that may pass.
const attempts = 3

// A Bucket is the objects under a prefix.
type Bucket struct {
	place    relay.Bucket
	endpoint *url.URL
	region   string
	keys     keySource
	client   *minio.Core
}

// Open checks that the bucket is there, and that the key may read it.
func Open(ctx context.Context, place relay.Bucket) (*Bucket, error) {
	endpoint, err := endpointSetting()
	if err != nil {
		return nil, err
	}
	settings, err := loadSettings(ctx)
	if err != nil {
		return nil, err
	}
	b := &Bucket{place: place, endpoint: endpoint, region: settings.Region, keys: keySource{settings.Credentials}}
	b.client, err = b.newClient(settings)
	if err != nil {
		return nil, b.explain(err)
	}
	if _, err := b.keys.key(ctx); err != nil {
		return nil, err
	}
	// It gets no second try, so that a store which is down costs a run little.
	if err := untilStalled(ctx, stallTime, b.probe); err != nil {
		return nil, b.explain(err)
	}
	return b, nil
}

// endpointSetting has no default, so that nothing goes to a host that the user did not name.
func endpointSetting() (*url.URL, error) {
	const hint = "set AWS_ENDPOINT_URL_S3 to a URL such as http://127.0.0.1:9000, " +
		"or for Amazon S3 to https://s3.REGION.amazonaws.com"
	setting := cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"))
	if setting == "" {
		return nil, diag.New("StoreSettings", "the store is in S3, and no S3 endpoint is set").Try(hint)
	}
	endpoint, err := url.Parse(strings.TrimSpace(setting))
	isHTTP := err == nil && (endpoint.Scheme == "http" || endpoint.Scheme == "https")
	if !isHTTP || endpoint.Host == "" || strings.Trim(endpoint.Path, "/") != "" {
		return nil, diag.New("StoreSettings", "the S3 endpoint is not http://HOST or https://HOST").Try(hint)
	}
	return endpoint, nil
}

func (b *Bucket) newClient(settings aws.Config) (*minio.Core, error) {
	secure := b.endpoint.Scheme == "https"
	transport, err := minio.DefaultTransport(secure)
	if err != nil {
		return nil, err
	}
	if sdk, ok := settings.HTTPClient.(*awshttp.BuildableClient); ok && secure {
		// The SDK has authorities of its own if AWS_CA_BUNDLE or the profile names some.
		roots := &transport.TLSClientConfig.RootCAs
		*roots = cmp.Or(sdk.GetTransport().TLSClientConfig.RootCAs, *roots)
	}
	return minio.NewCore(b.endpoint.Host, &minio.Options{
		Creds:      credentials.New(b.keys),
		Secure:     secure,
		Transport:  transport,
		Region:     b.region,
		MaxRetries: attempts,
	})
}

// do makes a request, and once more if that stalls: one connection may be dead, or this process was suspended.
func (b *Bucket) do(ctx context.Context, patience time.Duration, r request) error {
	// If the key is due for renewal, the time that takes is not the store's.
	if _, err := b.keys.key(ctx); err != nil {
		return err
	}
	err := untilStalled(ctx, patience, r)
	if errors.Is(err, errStalled) {
		err = untilStalled(ctx, patience, r)
	}
	if err != nil {
		return b.explain(err)
	}
	return nil
}

// Get reads an object.
func (b *Bucket) Get(ctx context.Context, read relay.Read) (object relay.Object, err error) {
	err = b.do(ctx, stallTime, func(ctx context.Context, progress *watch) (err error) {
		object, err = b.get(ctx, read, progress)
		return err
	})
	return object, err
}

func (b *Bucket) get(ctx context.Context, read relay.Read, progress *watch) (relay.Object, error) {
	body, info, _, err := b.client.GetObject(ctx, b.place.Name, b.key(read.Name), minio.GetObjectOptions{})
	if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		return relay.Object{Missing: true}, nil
	}
	if err != nil {
		return relay.Object{}, err
	}
	defer body.Close()
	if info.Size > read.Limit {
		return relay.Object{Missing: true}, nil
	}
	content, err := io.ReadAll(io.TeeReader(io.LimitReader(body, read.Limit), progress))
	if err != nil {
		return relay.Object{}, err
	}
	return relay.Object{Name: read.Name, Content: content}, nil
}

// probe asks for an object that is not there.
func (b *Bucket) probe(ctx context.Context, progress *watch) error {
	_, err := b.get(ctx, relay.Read{Name: "probe"}, progress)
	return err
}

// Size returns the size of an object, which is zero if there is none.
func (b *Bucket) Size(ctx context.Context, name string) (size int64, err error) {
	err = b.do(ctx, stallTime, func(ctx context.Context, progress *watch) error {
		info, err := b.client.StatObject(ctx, b.place.Name, b.key(name), minio.StatObjectOptions{})
		size = info.Size
		response := minio.ToErrorResponse(err)
		switch {
		case response.Code == minio.NoSuchKey:
			return nil
		case response.StatusCode == http.StatusBadRequest:
			// The answer to a HEAD has no body to give the cause, such as an expired token. That to a GET has.
			return cmp.Or(b.probe(ctx, progress), err)
		}
		return err
	})
	return size, err
}

// Put writes an object in one request.
func (b *Bucket) Put(ctx context.Context, object relay.Object) error {
	// Signing the whole body, and not chunk by chunk, is the form that every S3 server takes.
	sum := sha256.Sum256(object.Content)
	digest := hex.EncodeToString(sum[:])
	return b.do(ctx, uploadPatience(len(object.Content)), func(ctx context.Context, progress *watch) error {
		options := minio.PutObjectOptions{DisableContentSha256: true, Progress: progress}
		body := bytes.NewReader(object.Content)
		_, err := b.client.PutObject(ctx, b.place.Name, b.key(object.Name), body, body.Size(), "", digest, options)
		return err
	})
}

func (b *Bucket) key(name string) string { return path.Join(b.place.Prefix, name) }

// explain says what went wrong, and which setting to look at.
func (b *Bucket) explain(err error) error {
	if noKey := diag.From(err); noKey != nil {
		return noKey
	}
	store := "s3://" + path.Join(b.place.Name, b.place.Prefix) + " at " + b.endpoint.Host
	response := minio.ToErrorResponse(err)
	isDenied := response.StatusCode == http.StatusForbidden || response.StatusCode == http.StatusUnauthorized
	switch {
	case response.Code == minio.NoSuchBucket:
		return diag.New("StoreUnavailable", "the store %s has no such bucket", store).
			Try("create the bucket %s, or check --store", b.place.Name)
	case isExpiry(response.Code):
		return diag.New("StoreDenied", "the store %s says that the key's token has expired", store).Try(renewHint)
	case response.Code == "RequestTimeTooSkewed":
		return diag.New("StoreDenied", "the store %s has another time than this machine", store).
			Try("set this machine's clock")
	case isDenied || response.Code == "InvalidToken":
		return diag.New("StoreDenied", "the store %s refused the key: %.50s: %.200s", store, response.Code, err).
			Try("check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE; " +
				"the key must be allowed to get, put and list objects")
	case response.Region != "" && response.Region != b.region:
		const message = "the store %s is in the region %.50s, and not in %s"
		return diag.New("StoreSettings", message, store, response.Region, b.region).
			Try("set AWS_REGION or the profile's region, and check AWS_ENDPOINT_URL_S3")
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	return diag.New("StoreUnavailable", "cannot use the store %s: %.300s", store, err).
		Try("check that the server is up, and AWS_ENDPOINT_URL_S3 and AWS_REGION")
}
