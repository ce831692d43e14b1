package importer

import (
	"path/filepath"
	"slices"
	"strings"

	"memfs/consolidate"
	"memfs/internal/transcript"
)

const aiderStart = "# aider chat started at "

// readAider reads .aider.chat.history.md, where "####" marks what was typed and ">" what aider itself printed.
func readAider(r *transcript.Recorder, file, history string) string {
	r.Host, r.Cwd = "aider", filepath.Dir(file)
	// Its lines end in two spaces and a reply's headings do not, unless an editor has trimmed them all.
	ending := ""
	if strings.Contains(history, "  \n") {
		ending = "  "
	}
	for chat := range strings.SplitSeq("\n"+history, "\n"+aiderStart) {
		started, body, _ := strings.Cut(chat, "\n")
		r.End()
		r.At(transcript.ParseTime(started))
		r.Session, r.Scripted = "aider-"+consolidate.Digest(12, started), isAiderScript(body)
		readAiderChat(r, body, ending)
	}
	return r.Host
}

// isAiderScript looks at the command line, which aider prints near the top.
func isAiderScript(chat string) bool {
	top, _, _ := strings.Cut(chat, "\n#### ")
	return slices.ContainsFunc(strings.Split(top, "\n"), func(line string) bool {
		_, arguments, _ := strings.Cut(line, "aider ")
		return slices.ContainsFunc(strings.Fields(arguments), func(word string) bool {
			return word == "-m" || word == "--msg" || strings.HasPrefix(word, "--message")
		})
	})
}

func readAiderChat(r *transcript.Recorder, chat, ending string) {
	var prompt, reply []string
	unanswered := ""
	send := func() {
		typed, answer := withoutAiderCommand(strings.Join(prompt, "\n")), strings.TrimSpace(strings.Join(reply, "\n"))
		if typed != "" && typed != unanswered { // a command's question is logged again as it is sent
			r.User(typed)
		}
		if r.Assistant(answer); answer != "" {
			typed = ""
		}
		prompt, reply, unanswered = nil, nil, typed
	}
	for line := range strings.SplitSeq(chat, "\n") {
		typed, isTyped := strings.CutPrefix(line+" ", "#### ")
		switch isAiders := strings.HasSuffix(line, ending); {
		case isTyped && isAiders:
			if reply != nil {
				send()
			}
			prompt = append(prompt, strings.TrimRight(typed, " "))
		case prompt == nil:
		case strings.HasPrefix(line, ">") && isAiders:
			reply = append(reply, "")
		default:
			reply = append(reply, line)
		}
	}
	send()
}

// withoutAiderCommand leaves the words that went to the model.
func withoutAiderCommand(typed string) string {
	command, rest, _ := strings.Cut(typed, " ")
	switch {
	case slices.Contains([]string{"/ask", "/code", "/architect"}, command):
		return rest
	case strings.IndexAny(command, "/!") == 0 || typed == "<blank>":
		return ""
	}
	return typed
}
