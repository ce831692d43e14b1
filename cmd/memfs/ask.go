package main

import (
	"bufio"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
)

// answers is shared, since one read may bring the answers to several questions.
var answers = sync.OnceValue(func() *bufio.Reader { return bufio.NewReader(os.Stdin) })

// confirm asks the person. No input is no.
func confirm(question string) bool {
	fmt.Fprint(os.Stderr, question, " [y/N] ")
	answer, err := answers().ReadString('\n')
	if err != nil {
		fmt.Fprintln(os.Stderr)
	}
	return slices.Contains([]string{"y", "yes", "是"}, strings.ToLower(strings.TrimSpace(answer)))
}
