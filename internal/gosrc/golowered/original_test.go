package golowered

import (
	"strings"
	"testing"
)

func TestWhichMakingIsChosen(t *testing.T) {
	rebuilt, repeated := Making{Go: []byte("copy")}, Making{Go: []byte("repeat")}
	exposing := Making{Go: []byte("repeat"), HoldsArguments: true}
	otherBuild := map[string]string{"p": "it differs"}
	for i, c := range []struct {
		rebuilt, repeated Making
		mustRepeat        map[string]string
		// exposed and whyNot are parts of what is said, or "" if nothing is.
		file, exposed, whyNot string
	}{
		{rebuilt, exposing, nil, "call copy", "", ""},
		{rebuilt, repeated, map[string]string{"q": "it differs"}, "call copy", "", ""},
		{rebuilt, repeated, otherBuild, "call repeat", "", ""},
		{rebuilt, exposing, otherBuild, "call repeat", "since it differs", ""},
		{Making{}, repeated, nil, "call repeat", "", ""},
		{Making{WhyNot: "it is hidden"}, exposing, nil, "call repeat", "since it is hidden", ""},
		{rebuilt, Making{WhyNot: "it reads a file"}, otherBuild, "", "", "since it reads a file"},
	} {
		original := Original{[]byte("call "), []Static{{Parameter: "p", Rebuilt: c.rebuilt, Repeated: c.repeated}}}
		file, whyNot := original.Compose(c.mustRepeat)
		exposed := strings.Join(original.Exposed(c.mustRepeat), "")
		if string(file) != c.file || !says(whyNot, c.whyNot) || !says(exposed, c.exposed) {
			t.Errorf("case %d gives %q, because %q, and exposes %q", i, file, whyNot, exposed)
		}
	}
}

func says(text, part string) bool {
	return strings.Contains(text, part) && (text == "") == (part == "")
}
