package lib

import "traps/lib/internal/deep"

type (
	Kind   = deep.Kind
	Hidden = struct{ count int }
)
