// Package wire is the stage protocol as both of its ends use it: the code generated
// from sdk/stage.proto, the handshake, and artifacts in chunks.
package wire

import (
	"context"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/nauxflow/nauxflow/diag"
)

// The handshake. The cookie only tells a plugin that a host started it.
const (
	ProtocolVersion = 1
	CookieKey       = "NAUXFLOW_STAGE"
	CookieValue     = "1"
)

// PluginName is the one entry of go-plugin's plugin set.
const PluginName = "stage"

// Window is how much either end may send ahead. Fixing it spares a short-lived
// connection the round trips of finding out.
const Window = 2 * ChunkSize

// Plugin joins the Stage service to go-plugin. The host leaves Stage nil.
type Plugin struct {
	plugin.NetRPCUnsupportedPlugin
	Stage StageServer
}

// GRPCServer implements plugin.GRPCPlugin.
func (p *Plugin) GRPCServer(_ *plugin.GRPCBroker, s *grpc.Server) error {
	RegisterStageServer(s, p.Stage)
	return nil
}

// GRPCClient implements plugin.GRPCPlugin. It gives a [StageClient].
func (*Plugin) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return NewStageClient(conn), nil
}

// RefusalOf returns diagnostics in the protocol's form.
func RefusalOf(list diag.List) *Refusal {
	refusal := &Refusal{}
	for _, d := range list {
		refusal.Diagnostics = append(refusal.Diagnostics, &Diagnostic{
			Code: string(d.Code), Message: valid(d.Message), Hint: valid(d.Hint),
			Artifact: d.Place.Artifact, Node: d.Place.Node, Line: uint32(d.Place.Line), Budget: d.Place.Budget,
		})
	}
	return refusal
}

// List is the reverse of [RefusalOf].
func (r *Refusal) List() (list diag.List) {
	for _, d := range r.GetDiagnostics() {
		list = append(list, diag.Diagnostic{
			Code: diag.Code(d.GetCode()), Message: d.GetMessage(), Hint: d.GetHint(),
			Place: diag.Place{
				Artifact: d.GetArtifact(), Node: d.GetNode(), Line: int(d.GetLine()), Budget: d.GetBudget(),
			},
		})
	}
	return list
}

// valid makes text that quotes a user's file fit for a protobuf string.
func valid(text string) string { return string([]rune(text)) }
