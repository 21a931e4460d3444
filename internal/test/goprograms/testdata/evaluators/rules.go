package subject

import (
	"slices"
	"strconv"
	"strings"
)

// A rules engine of closures, a template expander, and a decoder of records.

type order struct {
	Country string
	Total   float64
	Items   int
	Tags    []string
}

type predicate func(*order) bool

type rule struct {
	name   string
	when   predicate
	adjust func(float64) float64
	final  bool
}

func all(parts ...predicate) predicate {
	return func(o *order) bool {
		return !slices.ContainsFunc(parts, func(p predicate) bool { return !p(o) })
	}
}

func not(p predicate) predicate    { return func(o *order) bool { return !p(o) } }
func over(limit float64) predicate { return func(o *order) bool { return o.Total > limit } }
func tagged(tag string) predicate  { return func(o *order) bool { return slices.Contains(o.Tags, tag) } }

func from(countries ...string) predicate {
	set := map[string]bool{}
	for _, country := range countries {
		set[country] = true
	}
	return func(o *order) bool { return set[o.Country] }
}

func newRules() []rule {
	less := func(by float64) func(float64) float64 { return func(x float64) float64 { return x - by } }
	return []rule{
		{"large", all(over(5), not(from("de", "fr"))), less(2), false},
		{"staff", tagged("staff"), func(float64) float64 { return 0 }, true},
		{"many", all(from("us"), func(o *order) bool { return o.Items > 3 }), less(0.5), false},
	}
}

// Static: newRules
func tryRules(rules []rule, o *order) (price float64, last string) {
	price = o.Total
	for _, r := range rules {
		if r.when(o) {
			price, last = r.adjust(price), r.name
			if r.final {
				break
			}
		}
	}
	return price, last
}

// Static: newRules
func tryNamesOfRules(rules []rule, o order) (fired []string) {
	for _, r := range rules {
		if r.when(&o) {
			fired = append(fired, r.name)
		}
	}
	return fired
}

func newTemplate() string { return "Dear {name}, <{a}> {b}." }

// Static: newTemplate
func tryTemplate(template string, out []byte, values map[string]string) []byte {
	for {
		text, rest, found := strings.Cut(template, "{")
		out = append(out, text...)
		if !found {
			return out
		}
		var name string
		name, template, _ = strings.Cut(rest, "}")
		for _, c := range []byte(values[name]) {
			if c == '<' {
				out = append(out, "&lt;"...)
			} else {
				out = append(out, c)
			}
		}
	}
}

func newFormat() string { return "%s has %d, %t" }

// Static: newFormat
// Reads tables.
func tryFormat(format string, out []byte, o *order) []byte {
	for i := 0; i < len(format); i++ {
		if format[i] != '%' {
			out = append(out, format[i])
			continue
		}
		i++
		switch format[i] {
		case 's':
			out = append(out, o.Country...)
		case 'd':
			out = strconv.AppendInt(out, int64(o.Items), 10)
		case 't':
			out = strconv.AppendBool(out, o.Total > 0)
		}
	}
	return out
}

// Static: newFormat
func tryBuilder(format string, name string) string {
	var text strings.Builder
	for _, r := range format {
		if r == '%' {
			text.WriteString(name)
		} else {
			text.WriteRune(r)
		}
	}
	return text.String()
}

type column struct {
	width  int
	signed bool
	scale  float64
}

func newColumns() []column { return []column{{1, true, 0.5}, {2, false, 1}, {1, false, 10}} }

// Static: newColumns
func tryDecoder(columns []column, record []byte, out []float64) (count int) {
	for i, c := range columns {
		if len(record) < c.width {
			break
		}
		var raw int64
		for _, b := range record[:c.width] {
			raw = raw<<8 | int64(b)
		}
		if spare := 64 - 8*c.width; c.signed {
			raw = raw << spare >> spare
		}
		out[i], record = float64(raw)*c.scale, record[c.width:]
		count++
	}
	return count
}
