package traps

import "traps/lib"

type (
	badge    struct{}
	nickname = badge
)

func trapAliasesOfHiddenTypes(kind lib.Kind, kinds []lib.Kind, p *lib.Hidden) (lib.Kind, any, bool) {
	return kind * 3, kinds[0], p == nil
}

func trapEmbeddedAlias(n int) any {
	if n > 0 {
		return struct{ *nickname }{}
	}
	return struct {
		nickname
		lib.Kind
	}{}
}
