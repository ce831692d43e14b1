// Package tools is what a model can do with the memory, whether it asks through MCP or the DSH plugin.
// Purge is not among them: only a person may destroy.
package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"memfs"
	"memfs/internal/advice"
)

// A Tool is a verb with a description that teaches a model when to use it.
type Tool struct {
	Name        string             `json:"name"`
	Description string             `json:"description"`
	InputSchema *jsonschema.Schema `json:"inputSchema"`
	// Retires is set if its very purpose is to take memories out of recall.
	ReadOnly, Retires bool `json:"-"`

	run func(context.Context, *memfs.Memory, json.RawMessage) (string, error)
}

// These are the arguments that have a few choices.
type (
	recordType string
	scope      string
)

// newTool takes the schema from the type of the verb's arguments.
func newTool[Arguments any](name, description string, verb func(context.Context, *memfs.Memory, Arguments) (string, error)) Tool {
	types := &jsonschema.Schema{Type: "string"}
	for _, t := range memfs.Types() {
		types.Enum = append(types.Enum, t)
	}
	schema, err := jsonschema.For[Arguments](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[recordType](): types,
		reflect.TypeFor[scope]():      {Type: "string", Enum: []any{memfs.GlobalScope, memfs.ProjectScope}},
	}})
	if err != nil {
		panic(err) // the types are ours, and a test makes every tool
	}
	for _, property := range schema.Properties {
		if len(property.Types) > 0 { // not every host takes "null or a list"
			property.Type, property.Types = property.Types[len(property.Types)-1], nil
		}
	}
	if schema.Properties == nil { // nor an object that does not list them
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	run := func(ctx context.Context, m *memfs.Memory, raw json.RawMessage) (string, error) {
		var arguments Arguments
		if err := json.Unmarshal(raw, &arguments); err != nil {
			return "", err
		}
		return verb(ctx, m, arguments)
	}
	return Tool{Name: name, Description: description, InputSchema: schema, run: run}
}

func (t Tool) retiring() Tool {
	t.Retires = true
	return t
}

func (t Tool) readOnly() Tool {
	t.ReadOnly = true
	return t
}

// Run checks the arguments, which not every host does, and runs the tool. The memory must be ForModel.
func (t Tool) Run(ctx context.Context, m *memfs.Memory, raw json.RawMessage) (string, error) {
	if len(raw) == 0 {
		raw = json.RawMessage("{}")
	}
	raw, err := t.check(raw)
	if err != nil {
		names := strings.Join(t.InputSchema.PropertyOrder, ", ")
		return "", fmt.Errorf("the arguments do not fit the schema: %w; %s takes: %s", err, t.Name, names)
	}
	result, err := t.run(ctx, m, raw)
	if hint := advice.HintOf(err); hint != "" {
		err = fmt.Errorf("%w; %s", err, hint)
	}
	return result, err
}

// check returns the arguments that were really given.
func (t Tool) check(raw json.RawMessage) (json.RawMessage, error) {
	var given map[string]any
	err := json.Unmarshal(raw, &given)
	resolved, resolveErr := t.InputSchema.Resolve(nil)
	if err := errors.Join(err, resolveErr); err != nil {
		return nil, err
	}
	// Models send null or "" for what they mean to leave out.
	maps.DeleteFunc(given, func(name string, value any) bool {
		return value == nil || value == "" && !slices.Contains(t.InputSchema.Required, name)
	})
	raw, err = json.Marshal(given)
	return raw, errors.Join(err, resolved.Validate(given))
}

// Named returns a tool, if there is one of that name.
func Named(name string) (Tool, bool) {
	for _, tool := range All(true) {
		if tool.Name == name {
			return tool, true
		}
	}
	return Tool{}, false
}
