//go:build re2go

package reonepass

// byRe2go is the same pattern, for ASCII text, as a lexer. It reads a zero past the end.
func byRe2go(s string) bool {
	var cursor, marker int
	peek := func(i int) byte {
		if i < len(s) {
			return s[i]
		}
		return 0
	}
	/*!re2c
	re2c:yyfill:enable = 0;
	re2c:define:YYCTYPE = byte;
	re2c:define:YYPEEK = "peek(cursor)";
	re2c:define:YYSKIP = "cursor++";
	re2c:define:YYBACKUP = "marker = cursor";
	re2c:define:YYRESTORE = "cursor = marker";

	[a-z] [a-z0-9_]* [\x00] { return cursor > len(s) }
	* { return false }
	*/
}
