package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"github.com/tidwall/gjson"

	"memfs/internal/transcript"
)

// readConversations reads the conversations.json of a ChatGPT or Claude export, one conversation at a time.
func readConversations(in io.Reader, sink transcript.Sink) (kind string, err error) {
	list := json.NewDecoder(in)
	if _, err := list.Token(); err != nil {
		return "", errUnknown
	}
	for list.More() {
		var raw json.RawMessage
		if err := list.Decode(&raw); err != nil && kind == "" {
			return "", errUnknown
		} else if _, broken := errors.AsType[*json.SyntaxError](err); broken || errors.Is(err, io.ErrUnexpectedEOF) {
			sink.Skip("rest of a broken file")
			break
		} else if err != nil {
			return kind, err
		}
		s := transcript.NewRecorder(sink)
		switch conversation := gjson.ParseBytes(raw); {
		case conversation.Get("mapping").IsObject():
			chatGPT(s, conversation)
		case conversation.Get("chat_messages").IsArray():
			claudeChat(s, conversation)
		case kind == "":
			return "", errUnknown
		default:
			sink.Skip(transcript.BadRow)
		}
		s.End()
		kind = cmp.Or(kind, s.Host)
	}
	if kind == "" {
		return "", errUnknown
	}
	return kind, nil
}

// chatGPT follows the branch that the user ended on. The others were edited away or generated again.
func chatGPT(s *transcript.Recorder, conversation gjson.Result) {
	s.Host, s.Session = "chatgpt", cmp.Or(conversation.Get("conversation_id").Str, conversation.Get("id").Str, conversation.Get("create_time").Raw)
	s.At(transcript.TimeOf(conversation.Get("create_time")))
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
		s.At(transcript.TimeOf(message.Get("create_time")))
		words, to := transcript.TextOf(message.Get("content.parts")), message.Get("recipient").Str
		switch role := message.Get("author.role").Str; {
		case words == "" || message.Get("metadata.is_visually_hidden_from_conversation").Bool() || to != "" && to != "all":
		case role == "user":
			s.User(words)
		case role == "assistant":
			s.Assistant(words)
		}
	}
}

func claudeChat(s *transcript.Recorder, conversation gjson.Result) {
	s.Host, s.Session = "claude", conversation.Get("uuid").Str
	s.At(transcript.TimeOf(conversation.Get("created_at")))
	for _, message := range conversation.Get("chat_messages").Array() {
		s.At(transcript.TimeOf(message.Get("created_at")))
		words := cmp.Or(transcript.TextOf(message.Get(`content.#(type=="text")#`)), message.Get("text").Str)
		if message.Get("sender").Str == "human" {
			s.User(words)
		} else {
			s.Assistant(words)
		}
	}
}
