// Package bpf imports a classic BPF filter for the interpreter in examples/bpf, which follows libpcap's rules.
//
// It is trusted, since the host takes what it gives as the user's declaration. It is right because it does not
// translate: the four numbers of each instruction go into four columns as they were read, and a line that it cannot
// read is refused.
//
// parse.go reads the forms that tools print. check.go refuses what the interpreter cannot run as it was meant, and
// warn.go points out what Linux or libpcap would treat differently.
package bpf

import (
	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
)

// The codes of this package's diagnostics.
const (
	invalid     diag.Code = "InvalidFilter"
	notPortable diag.Code = "FilterNotPortable"
)

const remake = "make the file with: tcpdump -ddd 'FILTER' > filter.txt"

// importFilter returns the four columns of a filter (code, jt, jf and k), and the warnings about it.
func importFilter(file []byte) (canon.Value, diag.List, error) {
	program, err := parse(file)
	if err != nil {
		return nil, nil, err
	}
	if err := check(program); err != nil {
		return nil, nil, err
	}
	var code, jt, jf, k canon.ArrayI64
	for _, in := range program {
		code = append(code, in.code)
		jt = append(jt, in.jt)
		jf = append(jf, in.jf)
		k = append(k, in.k)
	}
	return canon.Tuple{code, jt, jf, k}, warningsOf(program), nil
}
