package golower

func (l *lowering) markHiddenWrites() {}
