package host

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// A jsonFile is a settings file that is edited in place: every byte that is not memfs's stays, comments included.
type jsonFile struct {
	root        hujson.Value
	bom         []byte
	indent, eol string
	// preexisting are the paths of objects and lists that were there before memfs, and so stay even when empty.
	preexisting []string
}

func parseJSON(data []byte, preexisting []string) (*jsonFile, error) {
	body := bytes.TrimPrefix(data, []byte("\ufeff"))
	f := &jsonFile{bom: data[:len(data)-len(body)], indent: "  ", eol: "\n", preexisting: preexisting}
	if len(bytes.TrimSpace(body)) == 0 {
		body = []byte(emptyJSON)
	}
	var err error
	if f.root, err = hujson.Parse(body); err != nil {
		return nil, err
	}
	object, ok := f.root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("it is not a JSON object")
	}
	if bytes.Contains(body, []byte("\r\n")) {
		f.eol = "\r\n"
	}
	if len(object.Members) > 0 {
		before := string(object.Members[0].Name.BeforeExtra)
		if indent := before[strings.LastIndexByte(before, '\n')+1:]; indent != "" && strings.TrimSpace(indent) == "" {
			f.indent = indent
		}
	}
	return f, nil
}

const emptyJSON = "{\n}\n"

func (f *jsonFile) bytes() []byte { return slices.Concat(f.bom, f.root.Pack()) }

func (f *jsonFile) find(path []string) *hujson.Value {
	if len(path) == 0 {
		return &f.root
	}
	return f.root.Find("/" + strings.Join(path, "/"))
}

func (f *jsonFile) format(value any, depth int) hujson.Value {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(strings.Repeat(f.indent, depth), f.indent)
	_ = encoder.Encode(value) // memfs's own entries, which are plain
	parsed, _ := hujson.Parse([]byte(strings.ReplaceAll(strings.TrimSpace(out.String()), "\n", f.eol)))
	return parsed
}

func (f *jsonFile) newline(depth int) hujson.Extra {
	return hujson.Extra(f.eol + strings.Repeat(f.indent, depth))
}

// keepsComma passes a trailing comma, which hujson holds as the last value's AfterExtra, on to the new last value.
func keepsComma(last *hujson.Value) hujson.Extra {
	if last.AfterExtra != nil {
		return hujson.Extra{}
	}
	return nil
}

// endLike gives the value that is now last a trailing comma only if the former one had it. end is what precedes the closing bracket.
func endLike(former hujson.Value, last *hujson.Value, end *hujson.Extra) {
	if former.AfterExtra == nil {
		*end, last.AfterExtra = slices.Concat(last.AfterExtra, *end), nil
	} else if last.AfterExtra == nil {
		last.AfterExtra = hujson.Extra{}
	}
}

// set puts a value at a path, making the objects on the way.
func (f *jsonFile) set(path []string, value any) error {
	if existing := f.find(path); existing != nil {
		if !sameJSON(*existing, f.format(value, len(path))) {
			existing.Value = f.format(value, len(path)).Value
		}
		return nil
	}
	parentPath, name := path[:len(path)-1], path[len(path)-1]
	parent := f.find(parentPath)
	if parent == nil {
		return f.set(parentPath, map[string]any{name: value})
	}
	object, ok := parent.Value.(*hujson.Object)
	if !ok {
		return fmt.Errorf("%s is not an object", strings.Join(parentPath, "."))
	}
	member := hujson.ObjectMember{Name: hujson.Value{BeforeExtra: f.newline(len(path)), Value: hujson.String(name)}, Value: f.format(value, len(path))}
	if member.Value.BeforeExtra = hujson.Extra(" "); len(object.Members) > 0 {
		member.Value.AfterExtra = keepsComma(&object.Members[len(object.Members)-1].Value)
	}
	object.Members = append(object.Members, member)
	return nil
}

// add puts a value in the list at a path, in place of the one that isOurs accepts. Codex trusts hooks
// by their position, so it goes at the end.
func (f *jsonFile) add(path []string, value any, isOurs func(hujson.Value) bool) error {
	existing := f.find(path)
	if existing == nil {
		return f.set(path, []any{value})
	}
	list, ok := existing.Value.(*hujson.Array)
	if !ok {
		return fmt.Errorf("%s is not a list", strings.Join(path, "."))
	}
	element := f.format(value, len(path)+1)
	if at := slices.IndexFunc(list.Elements, isOurs); at >= 0 {
		if !sameJSON(list.Elements[at], element) {
			list.Elements[at].Value = element.Value
		}
		return nil
	}
	if element.BeforeExtra = f.newline(len(path) + 1); len(list.Elements) > 0 {
		element.AfterExtra = keepsComma(&list.Elements[len(list.Elements)-1])
	}
	list.Elements = append(list.Elements, element)
	return nil
}

// remove takes away what set put at a path, and the objects that this leaves empty.
func (f *jsonFile) remove(path []string) {
	parent := f.find(path[:len(path)-1])
	if f.find(path) == nil {
		return
	}
	if object, ok := parent.Value.(*hujson.Object); ok {
		last := object.Members[len(object.Members)-1].Value
		object.Members = slices.DeleteFunc(object.Members, func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == path[len(path)-1] })
		if n := len(object.Members); n > 0 {
			endLike(last, &object.Members[n-1].Value, &object.AfterExtra)
		}
		f.prune(path[:len(path)-1], len(object.Members))
	}
}

// drop takes away what add put in a list.
func (f *jsonFile) drop(path []string, isOurs func(hujson.Value) bool) {
	if existing := f.find(path); existing != nil {
		if list, ok := existing.Value.(*hujson.Array); ok && slices.ContainsFunc(list.Elements, isOurs) {
			last := list.Elements[len(list.Elements)-1]
			list.Elements = slices.DeleteFunc(list.Elements, isOurs)
			if n := len(list.Elements); n > 0 {
				endLike(last, &list.Elements[n-1], &list.AfterExtra)
			}
			f.prune(path, len(list.Elements))
		}
	}
}

func (f *jsonFile) prune(path []string, left int) {
	if left == 0 && len(path) > 0 && !slices.Contains(f.preexisting, strings.Join(path, "/")) {
		f.remove(path)
	}
}

// emptyContainers returns the paths, two levels deep, of the objects and lists that hold nothing.
func emptyContainers(value hujson.Value, path ...string) (paths []string) {
	switch v := value.Value.(type) {
	case *hujson.Array:
		if len(v.Elements) == 0 {
			return []string{strings.Join(path, "/")}
		}
	case *hujson.Object:
		if len(v.Members) == 0 {
			return []string{strings.Join(path, "/")}
		}
		for _, m := range v.Members {
			if len(path) < 2 {
				paths = append(paths, emptyContainers(m.Value, append(slices.Clip(path), m.Name.Value.(hujson.Literal).String())...)...)
			}
		}
	}
	return paths
}

func plainJSON(value hujson.Value) []byte {
	value = value.Clone()
	value.Minimize()
	return value.Pack()
}

// sameJSON ignores layout and the order of keys, which a host may have rewritten.
func sameJSON(a, b hujson.Value) bool {
	var first, second any
	return json.Unmarshal(plainJSON(a), &first) == nil && json.Unmarshal(plainJSON(b), &second) == nil && reflect.DeepEqual(first, second)
}
