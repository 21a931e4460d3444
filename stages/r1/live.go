package r1

// markLive finds the locals that the residual needs. Whatever may raise or not end
// stays, and so does what a branch or a Return reads. An argument is needed only if
// the parameter is, so a register that an interpreter only hands on disappears.
func markLive(variants []*variant) {
	var work []*local
	need := func(l *local) {
		if l != nil && !l.live {
			l.live = true
			work = append(work, l)
		}
	}
	for _, param := range variants[0].params {
		param.live = true // the entry's are as declared
	}
	for _, v := range variants {
		for _, param := range v.params {
			if param.required {
				need(param)
			}
		}
		v.body.each(func(b *block) {
			for _, let := range b.lets {
				if let.required {
					need(let)
				}
			}
			need(b.operand.local)
		})
	}
	for len(work) > 0 {
		l := work[len(work)-1]
		work = work[:len(work)-1]
		if l.owner != nil {
			for _, c := range l.owner.callers {
				need(c.args[l.index].local)
			}
		}
		for _, arg := range l.args {
			need(arg.local)
		}
		for _, store := range l.stores {
			need(store)
		}
	}
}
