// Package variables has a comment on the line of each variable that is tested. It is "constant", or a part of the
// reason why the variable is not.
package variables
