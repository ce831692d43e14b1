// Package shell knows commands: how to quote one, how to tell one in prose, what it is for, and why it failed.
package shell

import "strings"

// POSIX returns a command line for sh.
func POSIX(words ...string) string {
	return join(words, func(word string) string {
		if word != "" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./") == "" {
			return word
		}
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	})
}

// PowerShell returns a command line for PowerShell, which takes typographic quotes for quotes too.
func PowerShell(words ...string) string {
	doubled := strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")
	return "& " + join(words, func(word string) string { return "'" + doubled.Replace(word) + "'" })
}

// Windows returns a command line for cmd.exe or the Task Scheduler. No Windows path holds a double quote.
func Windows(words ...string) string {
	return join(words, func(word string) string {
		if strings.HasSuffix(word, `\`) { // which would escape the closing quote
			word += `\`
		}
		return `"` + word + `"`
	})
}

func join(words []string, quote func(string) string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, " ")
}
