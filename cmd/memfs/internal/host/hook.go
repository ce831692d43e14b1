// Package host speaks to the agents that memfs serves.
package host

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"slices"

	"github.com/tidwall/gjson"

	"memfs"
	"memfs/protocol"
)

// largestPayload is far above any prompt that a model accepts.
const largestPayload = 32 << 20

// ReadPayload returns the JSON object on r as soon as it is complete, whether or not r is then closed.
func ReadPayload(r io.Reader) string {
	data := make([]byte, 0, 4<<10)
	for checked := 0; len(data) < largestPayload; data = slices.Grow(data, len(data)/2+1) {
		n, err := r.Read(data[len(data):cap(data)])
		data = bytes.TrimPrefix(data[:len(data)+n], []byte("\ufeff"))
		// A large payload is checked only as it doubles, or at the end, so that the work stays linear.
		if due := err != nil || len(data) < 1<<20 || len(data) > 2*checked; due && bytes.HasSuffix(bytes.TrimSpace(data), []byte("}")) {
			if checked = len(data); gjson.ValidBytes(data) {
				return string(data)
			}
		}
		if err != nil {
			break
		}
	}
	return ""
}

// An Event is a call from a host.
type Event struct{ name, prompt, cwd string }

// ParseEvent reports whether the payload is an event that memfs acts on.
func ParseEvent(payload string) (Event, bool) {
	e := Event{gjson.Get(payload, "hook_event_name").Str, gjson.Get(payload, "prompt").Str, gjson.Get(payload, "cwd").Str}
	return e, e.name == "UserPromptSubmit" || e.name == "BeforeAgent"
}

// Answer returns what to print for the host, which may be nothing.
func (e Event) Answer(ctx context.Context, m *memfs.Memory) ([]byte, error) {
	result, err := m.Recall(ctx, e.prompt, memfs.RecallOptions{Cwd: e.cwd, Hurry: true})
	var items []protocol.Item
	for _, hit := range result.Hits {
		items = append(items, protocol.Item{ID: hit.ID, Text: hit.Text, Time: hit.Time, Speaker: hit.Speaker, Path: hit.Path, Line: hit.Line})
	}
	if err != nil || len(items) == 0 {
		return nil, err
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(map[string]any{"hookSpecificOutput": map[string]string{"hookEventName": e.name, "additionalContext": protocol.Block(items)}})
	return out.Bytes(), err
}
