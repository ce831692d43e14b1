package sources

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"github.com/tidwall/gjson"
)

// readConversations reads the conversations.json of a ChatGPT or Claude export, one conversation at a time.
func readConversations(in io.Reader, sink Sink) (kind string, err error) {
	list := json.NewDecoder(in)
	if _, err := list.Token(); err != nil {
		return "", ErrUnknown
	}
	for list.More() {
		var raw json.RawMessage
		if err := list.Decode(&raw); err != nil && kind == "" {
			return "", ErrUnknown
		} else if _, broken := errors.AsType[*json.SyntaxError](err); broken || errors.Is(err, io.ErrUnexpectedEOF) {
			sink.Skip("rest of a broken file")
			break
		} else if err != nil {
			return kind, err
		}
		s := &session{sink: sink}
		switch conversation := gjson.ParseBytes(raw); {
		case conversation.Get("mapping").IsObject():
			s.chatGPT(conversation)
		case conversation.Get("chat_messages").IsArray():
			s.claudeChat(conversation)
		case kind == "":
			return "", ErrUnknown
		default:
			sink.Skip("bad row")
		}
		s.end()
		kind = cmp.Or(kind, s.Host)
	}
	if kind == "" {
		return "", ErrUnknown
	}
	return kind, nil
}

// chatGPT follows the branch that the user ended on. The others were edited away or generated again.
func (s *session) chatGPT(conversation gjson.Result) {
	s.Host, s.Session = "chatgpt", cmp.Or(conversation.Get("conversation_id").Str, conversation.Get("id").Str, conversation.Get("create_time").Raw)
	s.at(timeOf(conversation.Get("create_time")))
	nodes, id := conversation.Get("mapping").Map(), conversation.Get("current_node").Str
	if id == "" {
		conversation.Get("mapping").ForEach(func(key, _ gjson.Result) bool { id = key.Str; return true })
	}
	var branch []gjson.Result
	for nodes[id].Exists() {
		node := nodes[id]
		delete(nodes, id) // so that a cycle ends
		branch, id = append(branch, node.Get("message")), node.Get("parent").Str
	}
	for _, message := range slices.Backward(branch) {
		s.at(timeOf(message.Get("create_time")))
		words, to := textOf(message.Get("content.parts")), message.Get("recipient").Str
		switch role := message.Get("author.role").Str; {
		case words == "" || message.Get("metadata.is_visually_hidden_from_conversation").Bool() || to != "" && to != "all":
		case role == "user":
			s.user(words)
		case role == "assistant":
			s.assistant(words)
		}
	}
}

func (s *session) claudeChat(conversation gjson.Result) {
	s.Host, s.Session = "claude", conversation.Get("uuid").Str
	s.at(timeOf(conversation.Get("created_at")))
	for _, message := range conversation.Get("chat_messages").Array() {
		s.at(timeOf(message.Get("created_at")))
		words := cmp.Or(textOf(message.Get(`content.#(type=="text")#`)), message.Get("text").Str)
		if message.Get("sender").Str == "human" {
			s.user(words)
		} else {
			s.assistant(words)
		}
	}
}
