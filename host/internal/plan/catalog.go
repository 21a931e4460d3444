// Package plan turns stages into a graph, and finds what is wrong with it before
// anything runs.
package plan

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/cache"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/executable"
	"github.com/nauxflow/nauxflow/host/internal/process"
	"github.com/nauxflow/nauxflow/host/internal/quota"
	"github.com/nauxflow/nauxflow/sdk"
)

// A Provider is a plugin that is loaded, and asked what it offers, only when need be.
type Provider struct {
	config.Plugin
	Load func() (*process.Plugin, error)
	// Operations takes a stock plugin at its word, and starts any other.
	Operations func() ([]sdk.Signature, error)
}

// A Catalog has the plugins of one command. It is not for concurrent use, but its
// providers are.
type Catalog struct {
	ctx       context.Context
	runner    *process.Runner
	cache     *cache.Cache
	limits    quota.Limits
	declared  map[string]*config.Plugin
	providers map[string]*Provider
	stock     map[string]*Provider
}

// NewCatalog returns the declared plugins and the installed ones. c may be nil.
func NewCatalog(ctx context.Context, runner *process.Runner, c *cache.Cache, limits quota.Limits, declared map[string]*config.Plugin) *Catalog {
	return &Catalog{ctx, runner, c, limits, declared, map[string]*Provider{}, map[string]*Provider{}}
}

// StockNames lists the plugins that ship with nauxflow.
func StockNames() (names []string) {
	for _, s := range sdk.StockSignatures() {
		names = append(names, s.Plugin())
	}
	return slices.Compact(names)
}

// Provider returns the plugin that goes by a name.
func (c *Catalog) Provider(name string) *Provider {
	if c.providers[name] == nil {
		p := config.Plugin{Source: executable.Source{Name: name}}
		if declared := c.declared[name]; declared != nil {
			p = *declared
		}
		p.Stock = slices.Contains(StockNames(), name) && p.Path == "" && p.Args == nil && p.Read == nil
		c.providers[name] = c.provide(p)
	}
	return c.providers[name]
}

// Installed returns a stock plugin, even if another has taken its name.
func (c *Catalog) Installed(name string) *Provider {
	if p := c.Provider(name); p.Stock {
		return p
	}
	if c.stock[name] == nil {
		c.stock[name] = c.provide(config.Plugin{Source: executable.Source{Name: name, Stock: true}})
	}
	return c.stock[name]
}

func (c *Catalog) provide(declared config.Plugin) *Provider {
	p := &Provider{Plugin: declared}
	p.Load = sync.OnceValues(func() (*process.Plugin, error) { return c.runner.Load(p.Source) })
	p.Operations = sync.OnceValues(func() ([]sdk.Signature, error) {
		if p.Stock {
			return slices.DeleteFunc(sdk.StockSignatures(), func(s sdk.Signature) bool { return s.Plugin() != p.Name }), nil
		}
		return c.describe(p)
	})
	return p
}

// describe never asks the cache about a validator, since a false answer could keep it
// from running.
func (c *Catalog) describe(p *Provider) (signatures []sdk.Signature, err error) {
	plugin, err := p.Load()
	if err != nil {
		return nil, err
	}
	limits := c.limits.Or(p.Limits).Or(quota.DefaultLimits())
	if c.cache == nil || validates(p.Name) {
		return plugin.Start(c.ctx, limits).Describe()
	}
	fingerprint, err := plugin.Fingerprint()
	if err != nil {
		return nil, err
	}
	key := cache.Key(fingerprint, "", nil)
	if stored, hit := c.cache.Get(key, 1, 4<<20); hit && json.Unmarshal(stored[0], &signatures) == nil {
		return signatures, nil
	}
	if signatures, err = plugin.Start(c.ctx, limits).Describe(); err == nil {
		stored, _ := json.Marshal(signatures)
		_ = c.cache.Put(key, [][]byte{stored}) // the stages' own entries report a cache that cannot be written
	}
	return signatures, err
}

// validates reports whether a plugin's name is that of a validator's.
func validates(plugin string) bool {
	return slices.ContainsFunc(bundle.Validators, func(v *bundle.Validator) bool { return sdk.Stock(v.Operation).Plugin() == plugin })
}
