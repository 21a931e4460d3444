//go:build re2go

package resubmatch

// byRe2go is the same pattern, for ASCII text, as a lexer. It reads a zero past the end.
func byRe2go(s string) []string {
	var cursor, marker, target int
	peek := func(i int) byte {
		if i < len(s) {
			return s[i]
		}
		return 0
	}
	/*!stags:re2c format = "var @@ int\n"; */
	/*!re2c
	re2c:yyfill:enable = 0;
	re2c:define:YYCTYPE = byte;
	re2c:define:YYPEEK = "peek(cursor)";
	re2c:define:YYSKIP = "cursor++";
	re2c:define:YYBACKUP = "marker = cursor";
	re2c:define:YYRESTORE = "cursor = marker";
	re2c:define:YYSTAGP = "@@{tag} = cursor";
	re2c:tags = 1;

	[0-9A-Za-z_]+ " " @target [^\t\n\f\r \x00]+ " HTTP/" [0-9] "." [0-9] [\x00] {
		if cursor <= len(s) {
			return nil
		}
		return []string{s, s[:target-1], s[target : len(s)-len(" HTTP/1.1")], s[len(s)-len("1.1"):]}
	}
	* { return nil }
	*/
}
