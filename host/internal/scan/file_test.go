package scan

import "testing"

func TestAppendText(t *testing.T) {
	for _, c := range []struct{ name, old, added string }{
		{"no file", "", "a\nb\n"},
		{"only a byte order mark", "\ufeff", "a\nb\n"},
		{"a last line with no end", "# mine", "\n\na\nb\n"},
		{"a last line", "# mine\n", "\na\nb\n"},
		{"empty lines", "# mine\n\n\n", "a\nb\n"},
		{"Windows", "\ufeff# mine\r\n", "\r\na\r\nb\r\n"},
		{"Latin-1 in a comment", "# caf\xe9\n", "\na\nb\n"},
		{"UTF-16", "\xff\xfe#\x00\r\x00\n\x00", "\r\x00\n\x00a\x00\r\x00\n\x00b\x00\r\x00\n\x00"},
		{"UTF-16, big end first", "\xfe\xff\x00#\x00\n", "\x00\n\x00a\x00\n\x00b\x00\n"},
	} {
		if got := string(appendText([]byte(c.old), "a\nb\n")); got != c.old+c.added {
			t.Errorf("%s: got %q, want %q", c.name, got, c.old+c.added)
		}
	}
}
