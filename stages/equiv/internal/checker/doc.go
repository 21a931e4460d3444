// Package checker proves that a residual program, given dynamic arguments, does
// what its source does given those and the static values, for all inputs: the same
// result, the same fault, or no end on both sides. It is the trusted part of
// equiv.check. It knows nothing of how the residual was made, and shares only core
// and canon with whatever made it.
//
// # Why it is sound
//
// The witness makes one claim for each residual function r: for all arguments xs,
// r(xs) behaves as the source call f(patterns(xs)) does, and needs no more stack.
// A claim may also describe callers that wait for f, by their places and patterns for
// their locals. Then r(xs) behaves as f and the rest of each of those callers do. And
// it may be made only of arguments whose arrays have some least lengths.
// The entry's claim must be the declared question, so if every claim holds, the
// residual is right. Both programs are verified and every pattern has its
// parameter's type, so no run gets stuck, and terms are compared only at one type.
//
// To check a claim, the checker gives xs fresh symbols and runs both bodies with
// one evaluator. Under any assignment of values to the symbols, a term denotes a
// value, and equal terms denote equal values. An operation that is total, and a
// branch on a known value, cannot be observed, so each side does those silently.
// What remains are events, and the two sides must agree on each in turn:
//
//   - An operation that may raise has equal operands on both sides. So both raise
//     the same fault, or both get the same value, which becomes a fresh symbol.
//     A foreign step, and the setting of a buffer that came from outside, are always
//     such events. So both sides make the same writes in the same order, even if a
//     fault follows.
//   - A branch is on the same symbol. So both take the same arm, with the same
//     fields, which become fresh symbols. Every arm is checked.
//   - A fault that is certain is of the same kind. A result is the same term.
//   - A residual call pairs with a source call that, with the callers that wait for
//     it, is an instance of the callee's claim. If that claim holds, both raise alike,
//     or neither ends, or both give the same value, which becomes a fresh symbol.
//
// Any other call is unfolded, which is just running it. The check ends, so between
// two events each side does a finite amount of silent work.
//
// A buffer that is made with a known length is held as a term for each element, for
// as long as its indexes are known. Nothing outside can see it, and the verifier has
// shown that no old copy of it is read, so those reads and writes are silent.
//
// The checker keeps a least length for each unknown array on each path. It learns one
// only from the claim, or from an event that both sides have passed: a read at a known
// index, a take of a known count, or a comparison of the length with a known number.
// A read that such a length covers cannot raise, so it is a total operation. An
// unchecked read that none covers is rejected, and a call must show the lengths that
// its callee's claim assumes. The entry's claim assumes none.
//
// A few silent operations could still harm in the generated Go, which carries them out even
// if nothing uses them: a pure foreign call, a join of text, the making of a buffer. The
// residual may do one only where the source has done the same, earlier on the same path.
//
// The printer and the host also read code that never runs, and what the entry declares. So
// each foreign call anywhere in the residual must be the source's, of the same kind and types.
// So must each foreign type, and each place that it bails at. Its entry may not make up a fault.
//
// The rule for calls assumes the claims that are being checked. That is not circular,
// because a check starts inside both bodies: each side has entered a function
// before a claim is used. Suppose that either side of a claim ends after n calls.
// Each call of that run that was paired ends after fewer, so by induction on n its
// partner ends in the same way, and with the rules above, so does the other side of
// the claim. Hence one side ends exactly when the other does, and alike. A residual
// that only calls itself is proved only against a source that never ends.
//
// The same induction bounds the stack. A residual call that takes a frame pairs
// only where the source holds one too, and a residual call that is unfolded goes no
// deeper than the source does between the same two events. Steps are a resource
// and not behaviour: nothing is proved about them.
//
// # The heap
//
// A source of profile X3 must be right however its questions are answered, so the
// checker need only answer truly. Its residual may bail anywhere: it has then done a
// first part of what the source does, and the host must see that none of that shows.
//
// One invariant holds at each event. Real memory is the same on both sides, up to
// renaming. Neither it nor any symbol leads to a virtual object, and the residual has none.
//
//   - Allocating a known count is silent, and so is the source's use of a place, since
//     by the invariant nothing else can reach it. Any other load, store or comparison
//     is an event. The residual only builds, and only what the next event needs.
//   - An event publishes the objects that its operands lead to. They must match one to
//     one, with equal cells, and each pair becomes one symbol. That restores the invariant.
//   - A claim lists distinct objects, which a call hands over. The caller can then neither
//     use nor publish them, so the callee changes nothing that the caller believes. A
//     wildcard may stand for any of them, so it is never known to differ from a place.
//   - An unknown array may be real memory, so a term that reads one includes the epoch,
//     which each store, effect and call advances.
//
// A [Guide] only chooses which calls to pair, so a wrong one can make the check
// fail, but never pass. Running out of budget is Unknown, which admits nothing.
//
// prove.go has the rules for events, length.go and buffer.go those for arrays, and object.go,
// reference.go and handover.go those for the heap. errand.go and declared.go have those for what
// a residual adds and declares. term.go and application.go have the terms, and machine.go,
// evaluate.go and trail.go the evaluator. claim.go, caller.go and pattern.go read the witness,
// and check.go puts it all in order. explain.go only words the rejections.
package checker
