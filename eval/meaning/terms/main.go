// Command terms cuts each line of stdin into terms as memfs does, so that the table is trained on exactly those.
// It prints a line of "term:form" pairs for each.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"

	"memfs/internal/text"
)

func main() {
	lines, out, tokenizer := bufio.NewScanner(os.Stdin), bufio.NewWriter(os.Stdout), text.NewTokenizer(1<<20)
	for lines.Scan() {
		for _, token := range tokenizer.Append(nil, lines.Text()) {
			fmt.Fprintf(out, "%d:%s ", token.Term, text.Fold(lines.Text()[token.Start:token.End]))
		}
		fmt.Fprintln(out)
	}
	if err := out.Flush(); err != nil || lines.Err() != nil {
		log.Fatal(err, lines.Err())
	}
}
