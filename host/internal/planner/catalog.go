// Package planner turns the stages of a pipeline file into plans, and finds what is wrong with them before anything
// runs. What only this machine knows stays here: where plugins and files are, and where each stage was written.
package planner

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/process"
	"github.com/nauxflow/nauxflow/host/internal/quota"
	"github.com/nauxflow/nauxflow/host/internal/stock"
	"github.com/nauxflow/nauxflow/host/internal/store"
	"github.com/nauxflow/nauxflow/sdk"
)

// A Provider is a plugin that is loaded, and asked what it offers, only when need be.
type Provider struct {
	config.Plugin
	Load func() (*process.Plugin, error)
	// Operations takes a stock plugin at its word, and starts any other.
	Operations func() ([]sdk.Signature, error)
}

// A Catalog has the plugins of one command. It is safe for concurrent use.
type Catalog struct {
	ctx    context.Context
	runner *process.Runner
	cache  store.Cache
	// limits are those of the command line, which win over any in a file.
	limits   quota.Limits
	declared map[string]*config.Plugin

	mutex     sync.Mutex
	providers map[plan.Plugin]*Provider
}

// NewCatalog returns the declared plugins and the installed ones. c may be nil.
func NewCatalog(
	ctx context.Context, runner *process.Runner, c store.Cache, limits quota.Limits,
	declared map[string]*config.Plugin,
) *Catalog {
	return &Catalog{
		ctx: ctx, runner: runner, cache: c, limits: limits, declared: declared, providers: map[plan.Plugin]*Provider{},
	}
}

// Provider returns the plugin that goes by a name.
func (c *Catalog) Provider(name string) *Provider {
	plugin := config.Plugin{Source: process.Source{Name: name}}
	if declared := c.declared[name]; declared != nil {
		plugin = *declared
	}
	plugin.Stock = IsStock(name, c.declared[name])
	return c.provide(plugin)
}

// IsStock reports whether a name stands for a stock plugin, given its block, which may be nil.
func IsStock(name string, block *config.Plugin) bool {
	swapped := block != nil && (block.Path != "" || block.Args != nil || block.Read != nil)
	return !swapped && slices.Contains(stockPlugins(), name)
}

var stockPlugins = sync.OnceValue(stock.Plugins)

// Installed returns a stock plugin, even if another has taken its name.
func (c *Catalog) Installed(name string) *Provider {
	if provider := c.Provider(name); provider.Stock {
		return provider
	}
	return c.provide(config.Plugin{Source: process.Source{Name: name, Stock: true}})
}

// Load returns the plugin that a plan names.
func (c *Catalog) Load(plugin plan.Plugin) (*process.Plugin, error) {
	if plugin.Stock {
		return c.Installed(plugin.Name).Load()
	}
	return c.Provider(plugin.Name).Load()
}

// provide returns the one provider of a plugin.
func (c *Catalog) provide(plugin config.Plugin) *Provider {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	key := plan.Plugin{Name: plugin.Name, Stock: plugin.Stock}
	if known := c.providers[key]; known != nil {
		return known
	}
	p := &Provider{Plugin: plugin}
	p.Load = sync.OnceValues(func() (*process.Plugin, error) { return c.runner.Load(p.Source) })
	p.Operations = sync.OnceValues(func() ([]sdk.Signature, error) { return c.describe(p) })
	c.providers[key] = p
	return p
}

func (c *Catalog) describe(p *Provider) ([]sdk.Signature, error) {
	const longestDescription = 4 << 20
	if p.Stock {
		isOthers := func(s sdk.Signature) bool { return s.Plugin() != p.Name }
		return slices.DeleteFunc(sdk.StockSignatures(), isOthers), nil
	}
	plugin, err := p.Load()
	if err != nil {
		return nil, err
	}
	limits := c.limits.Or(p.Limits).Or(quota.DefaultLimits())
	// The cache is never asked about a validator, since a false answer could keep it from running.
	if c.cache == nil || validates(p.Name) {
		return plugin.Start(c.ctx, limits).Describe()
	}
	fingerprint, err := plugin.Fingerprint()
	if err != nil {
		return nil, err
	}
	key := store.CacheKey(fingerprint, "", nil)
	var signatures []sdk.Signature
	stored, hit := c.cache.Get(key, 1, longestDescription)
	if hit && json.Unmarshal(stored[0], &signatures) == nil {
		return signatures, nil
	}
	signatures, err = plugin.Start(c.ctx, limits).Describe()
	if err != nil {
		return nil, err
	}
	description, _ := json.Marshal(signatures)
	_ = c.cache.Put(key, [][]byte{description}) // the stages' own entries report a cache that cannot be written
	return signatures, nil
}

// validates reports whether a plugin has the name of one that offers a validator.
func validates(plugin string) bool {
	return slices.Contains(stock.PluginsWithRole(stock.Validator), plugin)
}
