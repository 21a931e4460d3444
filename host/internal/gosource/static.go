package gosource

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/declare"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/host/internal/values"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
)

// readStatics returns how to make each static value of a specialization, in order of name.
func readStatics(spec *config.Spec) ([]goinput.Static, error) {
	byName := map[string]goinput.Static{}
	if spec.StaticFile != "" {
		members, err := readStaticFile(spec.StaticFile)
		if err != nil {
			return nil, placed(err, spec.Place("static_file"))
		}
		for name, member := range members {
			byName[name] = goinput.Static{Parameter: name, Args: []goinput.Data{{Bytes: member}}}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(spec.GoStatic)) {
		if _, repeated := byName[name]; repeated {
			fault := diag.New("RepeatedKey", "%s has a value both here and in %s", name, spec.StaticFile).
				Try("keep one")
			return nil, placed(problem.Invalid.Wrap(fault), spec.Place("static", name))
		}
		static := goinput.Static{Parameter: name, Call: spec.GoStatic[name].Call, Sensitive: spec.Sensitive(name)}
		for _, arg := range spec.GoStatic[name].Args {
			data, err := readData(arg)
			if err != nil {
				return nil, placed(err, spec.Place("static", name))
			}
			static.Args = append(static.Args, data)
		}
		byName[name] = static
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b goinput.Static) int {
		return strings.Compare(a.Parameter, b.Parameter)
	}), nil
}

func readData(data config.GoData) (goinput.Data, error) {
	if data.File == "" {
		return goinput.Data{Bytes: values.JSON(data.Value)}, nil
	}
	content, err := text.ReadBytes(data.File, declare.MaxStaticSize)
	return goinput.Data{Raw: true, Bytes: content}, err
}

// readStaticFile returns the members of a file's object, with no spaces, so that the file's layout does not count.
func readStaticFile(path string) (map[string]jsontext.Value, error) {
	file, size, err := text.Open(path, declare.MaxStaticFileSize)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var members map[string]jsontext.Value
	err = json.UnmarshalRead(text.Decode(file), &members)
	if err == nil && members != nil {
		return members, compact(members)
	}
	if unread, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, text.Unreadable(path, unread)
	}
	fault := diag.New("MistypedValue", "this file is not a JSON object").
		Try("give an object with a member for each static parameter")
	fault.Place = diag.Place{File: path}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		fault = diag.New("MalformedJSON", "%v", syntax.Err).
			Try("JSON has no comments, no repeated keys and no comma before a closing bracket")
		fault.Place = text.PlaceAt(path, text.Decode(io.NewSectionReader(file, 0, size)), syntax.ByteOffset)
	}
	return nil, problem.Invalid.Wrap(fault)
}

// compact takes the spaces out of some values, and refuses them if they are then too large for a stage.
func compact(members map[string]jsontext.Value) error {
	size := 0
	for name, member := range members {
		if err := member.Compact(); err != nil {
			return err
		}
		members[name], size = member, size+len(member)
	}
	if size > declare.MaxStaticSize {
		tooLarge := diag.New("StaticValuesTooLarge", "without their spaces, these values take more than %d MiB",
			declare.MaxStaticSize>>20)
		return problem.Refused.Wrap(tooLarge.Try("make only the part that decides the branches static"))
	}
	return nil
}
