// Package tools is what a model can do with the memory, whether it asks through MCP or the DSH plugin.
// Purge is not among them: only a person may destroy.
package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"memfs"
)

// A Tool is a verb with a description that teaches a model when to use it.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	InputSchema schema `json:"inputSchema"`
	ReadOnly    bool   `json:"-"`

	run func(Call, arguments) (string, error)
}

type schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitempty"`
	Enum        []string          `json:"enum,omitempty"`
	Items       *schema           `json:"items,omitempty"`
	Properties  map[string]schema `json:"properties,omitzero"`
	Required    []string          `json:"required,omitempty"`
}

type properties = map[string]schema

func object(p properties, required ...string) schema {
	return schema{Type: "object", Properties: p, Required: required}
}

func text(description string, choices ...string) schema {
	return schema{Type: "string", Description: description, Enum: choices}
}

func texts(description string) schema {
	return schema{Type: "array", Description: description, Items: &schema{Type: "string"}}
}

// arguments holds those of all tools.
type arguments struct {
	Text, Query, ID, Type, Scope, Supersedes, Tag string
	Tags, Aliases, IDs                            []string
	Limit                                         int
	All, Cascade                                  bool
	Pinned                                        *bool
}

// A Call is the setting in which a model uses a tool.
type Call struct {
	Context      context.Context
	Memory       *memfs.Memory
	Cwd, Session string
}

// Run checks the arguments, which not every host does, and runs the tool.
func (t Tool) Run(c Call, raw json.RawMessage) (string, error) {
	var given map[string]json.RawMessage
	var args arguments
	if len(bytes.TrimSpace(raw)) > 0 {
		if err := errors.Join(json.Unmarshal(raw, &given), json.Unmarshal(raw, &args)); err != nil {
			return "", fmt.Errorf("the arguments do not fit the schema: %w", err)
		}
	}
	for name := range given {
		if _, known := t.InputSchema.Properties[name]; !known {
			return "", fmt.Errorf("%s has no argument %q; it takes: %s", t.Name, name, strings.Join(slices.Sorted(maps.Keys(t.InputSchema.Properties)), ", "))
		}
	}
	for _, name := range t.InputSchema.Required {
		if given[name] == nil {
			return "", fmt.Errorf("%s needs the argument %q", t.Name, name)
		}
	}
	result, err := t.run(c, args)
	if known, ok := errors.AsType[*memfs.UserError](err); ok {
		err = fmt.Errorf("%w; %s", err, known.Hint)
	}
	return result, err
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
