//go:build real

package hosts

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

type object = map[string]any

// A reply is what the model does next: call a tool if one is named, or else say a text.
type reply struct {
	// remark is said before the call, in the protocols of Chat Completions and Gemini.
	text, remark    string
	namespace, tool string
	arguments       object
	// tokens is the size that it reports for the context. A large one makes a host compact.
	tokens int
}

// A model answers in the hosts' four protocols from a script, and keeps what it is sent.
type model struct {
	mu       sync.Mutex
	script   []reply
	requests []string
	served   int
}

// play returns the text of each request that a host makes during run. Past its script the model says "Done."
func (m *model) play(script []reply, run func()) []string {
	m.mu.Lock()
	m.script, m.requests = script, nil
	m.mu.Unlock()
	run()
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.requests
}

func (m *model) next(request gjson.Result) (id string, next reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	// A request that offers no tools is for a title or a summary.
	if request.Get("tools.#").Int() > 0 {
		m.requests = append(m.requests, textOf(request.Get("[system,systemInstruction,instructions,messages,input,contents]")))
		if len(m.script) > 0 {
			next, m.script = m.script[0], m.script[1:]
		}
	}
	m.served++
	next.text, next.tokens = cmp.Or(next.text, "Done."), cmp.Or(next.tokens, 10)
	return fmt.Sprint("id_", m.served), next
}

func textOf(value gjson.Result) string {
	if value.Type != gjson.JSON {
		return value.Str + "\n"
	}
	var text strings.Builder
	for _, part := range value.ForEach {
		text.WriteString(textOf(part))
	}
	return text.String()
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_, last, _ := strings.Cut(r.URL.Path, ":")
	protocol := map[string]func(string, reply) []object{
		"/chat/completions": chatCompletions, "/v1/messages": messages, "/v1/responses": responses, "streamGenerateContent": generateContent,
	}[cmp.Or(last, r.URL.Path)]
	body, err := io.ReadAll(r.Body)
	if protocol == nil || err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range protocol(m.next(gjson.ParseBytes(body))) {
		if name, ok := event["type"]; ok {
			fmt.Fprintln(w, "event:", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
	if r.URL.Path == "/chat/completions" {
		fmt.Fprint(w, "data: [DONE]\n\n")
	}
}

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func chatCompletions(id string, r reply) []object {
	delta, finish := object{"content": r.text}, "stop"
	if r.tool != "" {
		call := object{"index": 0, "id": id, "type": "function", "function": object{"name": r.tool, "arguments": encode(r.arguments)}}
		delta, finish = object{"content": r.remark, "tool_calls": []object{call}}, "tool_calls"
	}
	return []object{
		{"choices": []object{{"index": 0, "delta": delta}}},
		{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": finish}}, "usage": object{"prompt_tokens": r.tokens, "completion_tokens": 2}},
	}
}

func messages(id string, r reply) []object {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": r.text}, "end_turn"
	if r.tool != "" {
		block = object{"type": "tool_use", "id": id, "name": r.tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": encode(r.arguments)}, "tool_use"
	}
	usage := object{"input_tokens": r.tokens, "output_tokens": 2}
	return []object{
		{"type": "message_start", "message": object{"id": "m" + id, "type": "message", "role": "assistant", "model": "mock", "content": []object{}, "usage": usage}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}

func responses(id string, r reply) []object {
	item := object{"type": "message", "role": "assistant", "id": "m" + id, "content": []object{{"type": "output_text", "text": r.text}}}
	if r.tool != "" {
		item = object{"type": "function_call", "call_id": id, "name": r.tool, "arguments": encode(r.arguments)}
	}
	if r.namespace != "" {
		item["namespace"] = r.namespace
	}
	return []object{
		{"type": "response.created", "response": object{"id": id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": id, "usage": object{"input_tokens": r.tokens, "output_tokens": 2, "total_tokens": r.tokens + 2}}},
	}
}

func generateContent(_ string, r reply) []object {
	parts := []object{{"text": r.text}}
	if r.tool != "" {
		parts = []object{{"text": r.remark}, {"functionCall": object{"name": r.tool, "args": r.arguments}}}
	}
	return []object{{
		"candidates":    []object{{"content": object{"role": "model", "parts": parts}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": r.tokens, "candidatesTokenCount": 2, "totalTokenCount": r.tokens + 2},
	}}
}
