package httprouter

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/julienschmidt/httprouter"

	"workloads/internal/harness"
)

type call struct{ method, path string }

func request(r *rand.Rand) call {
	id := strconv.Itoa(r.IntN(1e6))
	switch n := r.IntN(100); {
	case n < 4:
		return call{harness.Text(r, "GET", "GET", "POST", "PUT", "HEAD"), harness.Text(r, "/"+harness.Word(r), "/favicon.ico", "/users/", "/orders", "/")}
	case n < 14:
		return call{harness.Text(r, "POST"), harness.Text(r, "/users")}
	case n < 17:
		return call{harness.Text(r, "DELETE"), "/users/" + id}
	}
	return call{harness.Text(r, "GET"), harness.Text(r,
		"/healthz", "/users", "/users/"+id, "/users/"+id, "/users/"+id+"/orders", "/orders/"+id, "/static/css/"+harness.Word(r)+".css")}
}

func TestSame(t *testing.T) {
	harness.Same(t, 5000, lookup, Lookup, func(r *rand.Rand) []any {
		c := request(r)
		switch r.IntN(10) {
		case 0, 1, 2:
			c.path = harness.Garble(r, c.path)
		case 3:
			c.path = harness.Pick(r, c.path+"/", c.path[:r.IntN(len(c.path))])
		case 4:
			c.method = harness.Pick(r, "GET", "POST", "DELETE", "OPTIONS", "get", "")
		}
		return harness.Args(c.method, c.path)
	})
}

func TestGain(t *testing.T) {
	harness.Gain("httprouter", harness.Many(20000, request),
		func(c call) httprouter.Params { _, params, _ := lookup(c.method, c.path); return params },
		func(c call) httprouter.Params { _, params, _ := Lookup(c.method, c.path); return params })
}
