package temporal

import (
	"context"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"golang.org/x/mod/semver"
	"google.golang.org/grpc/codes"

	"github.com/nauxflow/nauxflow/diag"
)

// oldestServer is the first whose description of a workflow names its first execution, which joining a run needs.
// The policy that joins an open run on starting it came in 1.24.
const oldestServer = "1.25"

// checkVersion refuses a server that is too old. One that gives no version, as a proxy may not, is let through,
// and [Connection.Submit] notices if it lacks what is needed.
func (c *Connection) checkVersion(ctx context.Context) error {
	version, err := c.serverVersion(ctx)
	if err != nil {
		return c.explain(err)
	}
	release := semver.MajorMinor("v" + version)
	if release != "" && semver.Compare(release, "v"+oldestServer) < 0 {
		return c.tooOld("is of version " + version)
	}
	return nil
}

func (c *Connection) serverVersion(ctx context.Context) (string, error) {
	// The SDK has just made this same call to dial, so every kind of key may make it.
	service := c.client.WorkflowService()
	system, err := service.GetSystemInfo(ctx, &workflowservice.GetSystemInfoRequest{})
	if serviceerror.ToStatus(err).Code() != codes.Unimplemented {
		return system.GetServerVersion(), err
	}
	// The oldest servers have only this call. If it fails too, there is no version.
	cluster, _ := service.GetClusterInfo(ctx, &workflowservice.GetClusterInfoRequest{})
	return cluster.GetServerVersion(), nil
}

func (c *Connection) tooOld(sign string) error {
	const message = "the Temporal server at %s %.100s, and nauxflow needs %s or later"
	return diag.New("TemporalTooOld", message, c.address, sign, oldestServer).
		Try("upgrade the server, or leave out --fleet")
}
