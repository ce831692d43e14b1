package shell

import (
	"slices"
	"strings"
	"sync"

	"memfs/internal/text"
)

var symptomWords = sync.OnceValue(func() *text.Phrases { return text.LoadPhrases("symptoms") })

// Symptoms returns the few lines of a failed command's output that say what went wrong.
func Symptoms(output string) string {
	const mostLines, longestLine, longestRead = 2, 240, 64 << 10
	var telling, others []string
	for line := range strings.Lines(withoutHeading(text.Cut(output, longestRead))) {
		line = strings.TrimSpace(text.Cut(line, longestLine))
		switch cues := symptomWords().Find(text.Fold(line)); {
		case line == "" || cues.Has("status") || slices.Contains(telling, line):
		case cues.Has("trouble") || strings.Contains(line, "Error") || strings.Contains(line, "Exception"):
			telling = append(telling, line)
		default:
			others = append(others, line)
		}
	}
	if len(telling) == 0 {
		telling = others[max(0, len(others)-1):]
	}
	if len(telling) > mostLines { // compilers put the cause first, and interpreters last
		telling = []string{telling[0], telling[len(telling)-1]}
	}
	return strings.Join(telling, "\n")
}

// withoutHeading drops what Qwen and Gemini put before a command's output, which may repeat the command.
func withoutHeading(report string) string {
	heading, output, found := strings.Cut("\n"+report, "\nOutput: ")
	if found && (heading == "" || strings.HasPrefix(heading, "\nCommand: ")) {
		return output
	}
	return report
}

// Signature returns what failures of one kind have in common: their symptoms without numbers and paths.
// It is "" if those say too little.
func Signature(output string) string {
	const fewestWords = 3
	kept := slices.DeleteFunc(strings.Fields(text.Fold(Symptoms(output))), func(word string) bool {
		return strings.ContainsAny(word, `0123456789/\`)
	})
	if signature := strings.Join(kept, " "); len(kept) >= fewestWords || text.HasCJK(signature) {
		return signature
	}
	return ""
}
