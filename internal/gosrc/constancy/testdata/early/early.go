// Package early calls its generated function while it is being initialized.
package early

var before = []int{1} // constant

var first = Generated()

var after = []int{2} // can be called before

var raised = 1 // can be called before

func init() { raised++ }

func entry() int { return before[0] + after[0] + raised }
