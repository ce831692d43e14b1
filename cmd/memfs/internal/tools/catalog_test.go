package tools_test

import (
	"testing"

	"memfs/cmd/memfs/internal/tools"
	"memfs/protocol"
)

func TestTheDescriptionsAreShort(t *testing.T) {
	tokens := 0
	for _, tool := range tools.All(true) {
		tokens += protocol.Tokens(tool.Name + tool.Description)
		for _, property := range tool.InputSchema.Properties {
			tokens += protocol.Tokens(property.Description)
		}
	}
	if tokens >= 1200 {
		t.Errorf("they take %d tokens", tokens)
	}
}
