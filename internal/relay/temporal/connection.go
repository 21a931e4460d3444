// Package temporal runs batches on a Temporal task queue. One workflow schedules an activity for each
// batch, and Temporal does the queueing, the retries and the recovery. Only digests pass through it.
package temporal

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"
	"google.golang.org/grpc/codes"

	"github.com/nauxflow/nauxflow/diag"
)

// requestTime bounds one request to the server, with the SDK's retries.
const requestTime = 10 * time.Second

// A Connection is a client of one namespace.
type Connection struct {
	client             client.Client
	address, namespace string
}

// Connect dials the server that Temporal's own settings name: TEMPORAL_ADDRESS and the like, or a profile.
func Connect(ctx context.Context) (*Connection, error) {
	options, err := envconfig.LoadDefaultClientOptions()
	if err != nil {
		return nil, diag.New("TemporalSettings", "cannot read Temporal's settings: %v", err).
			Try("check the TEMPORAL_ variables, and the profile that they name")
	}
	options.Logger = log.NewStructuredLogger(slog.New(slog.DiscardHandler))
	c := &Connection{
		address:   cmp.Or(options.HostPort, client.DefaultHostPort),
		namespace: cmp.Or(options.Namespace, client.DefaultNamespace),
	}
	ctx, cancel := context.WithTimeout(ctx, requestTime)
	defer cancel()
	c.client, err = client.DialContext(ctx, options)
	if err != nil {
		return nil, c.explain(err)
	}
	if err := c.checkVersion(ctx); err != nil {
		c.client.Close()
		return nil, err
	}
	return c, nil
}

// explain says what went wrong with a request, and which setting to look at.
func (c *Connection) explain(err error) error {
	if _, ok := errors.AsType[*serviceerror.NamespaceNotFound](err); ok {
		return diag.New("TemporalSettings", "the Temporal server at %s has no namespace %q", c.address, c.namespace).
			Try("check TEMPORAL_NAMESPACE")
	}
	if isDenied(err) {
		return diag.New("TemporalDenied", "the Temporal server at %s refused the key: %.300s", c.address, err).
			Try("check TEMPORAL_API_KEY or the client certificate, and TEMPORAL_NAMESPACE")
	}
	return diag.New("TemporalUnavailable", "cannot use the Temporal server at %s: %.300s", c.address, err).
		Try("check that it is up, and TEMPORAL_ADDRESS and TEMPORAL_TLS; setting TEMPORAL_API_KEY turns TLS on")
}

func isDenied(err error) bool {
	for ; err != nil; err = errors.Unwrap(err) {
		code := serviceerror.ToStatus(err).Code()
		if code == codes.Unauthenticated || code == codes.PermissionDenied {
			return true
		}
	}
	return false
}

func isNotFound(err error) bool {
	_, ok := errors.AsType[*serviceerror.NotFound](err)
	return ok
}
