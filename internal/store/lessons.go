package store

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/reply"
	"memfs/internal/shell"
	"memfs/internal/state"
	"memfs/internal/text"
	"memfs/recall"
)

// A Fix is what came after a failure, in an earlier session, until the command worked.
type Fix struct {
	Failure archive.Passage
	// Steps are the commands that were run and the files that were changed.
	Commands, Files []string
	// Reply is what the assistant said of it, if anything.
	Reply recall.Hit
}

// FixFor finds the last time that a command failed with the same output, and was then mended.
// It gives the inputs of tools, and never their output.
func (f *Filter) FixFor(output string, session *state.Session) (Fix, bool) {
	const mostTried = 6
	signature := shell.Signature(output)
	if signature == "" {
		return Fix{}, false
	}
	for p := range f.Numbered(slices.Backward(f.Numbers(mostTried, archive.FailureKey(signature)))) {
		if !f.Admit(&p) || session.HasInContext(&p) {
			continue
		}
		if fix, worked := f.fixAfter(p); worked {
			return fix, true
		}
	}
	return Fix{}, false
}

func (f *Filter) fixAfter(failure archive.Passage) (fix Fix, worked bool) {
	const lookedAhead, mostSteps = 60, 3
	fix.Failure = failure
	_, failed, _ := failure.Call()
	passed := false
	for _, p := range f.Around(failure.Path, failure.Line, 0, lookedAhead) {
		if p.Session != failure.Session || p.Line <= failure.Line || !f.Admit(&p) {
			continue
		}
		if p.Text = f.Visible(&p); p.Role == archive.Assistant {
			fix.Reply = f.WorkIn(p, reply.Part.IsWork)
			break
		}
		tool, input, _ := p.Call()
		switch isSame := shell.Bare(input) == shell.Bare(failed); {
		case p.Role != archive.Tool || passed:
		case p.Failed && isSame: // what came before did not help
			fix.Commands, fix.Files = nil, nil
		case p.Failed || strings.Contains(input, consolidate.PurgedMark):
		case isSame:
			passed = true
		case shell.Edits(tool):
			fix.Files = append(fix.Files, EditedFiles(&p)...)
		case strings.HasPrefix(failure.Text, tool+": ") && !shell.OnlyLooks(input):
			fix.Commands = append(fix.Commands, input)
		}
	}
	if !passed {
		fix.Commands, fix.Files = nil, nil
	}
	fix.Commands, fix.Files = fix.Commands[max(len(fix.Commands)-mostSteps, 0):], consolidate.Union(nil, fix.Files)
	return fix, len(fix.Commands)+len(fix.Files) > 0 || fix.Reply.Text != ""
}

// EditedFiles returns those that a tool's turn changed, by the last two parts of their paths.
func EditedFiles(p *archive.Passage) (files []string) {
	_, input, rest := p.Call()
	var named []string
	if _, after, found := strings.Cut(input, "path="); found {
		named = append(named, after)
	}
	for line := range strings.Lines(rest) {
		if _, name, found := strings.Cut(line, " File: "); found && strings.HasPrefix(input, "*** Begin Patch") && strings.HasPrefix(line, "***") {
			named = append(named, name)
		}
	}
	for _, words := range named {
		if name := cmp.Or(text.FileNames(words)...); name != "" {
			files = append(files, path.Join(path.Base(path.Dir(name)), path.Base(name)))
		}
	}
	return files
}

// WorkIn quotes the wanted parts of an admitted reply, as far as they are not hidden. Its Text is "" if there are none.
func (f *Filter) WorkIn(p archive.Passage, wanted func(reply.Part) bool) recall.Hit {
	const room, mostSentences = 260, 60
	body := f.Visible(&p)
	sentences := archive.Sentences(body)
	kept := reply.Choose(body, reply.Read(body, sentences[:min(len(sentences), mostSentences)]), room, func(part reply.Part) float32 {
		if !wanted(part) || strings.Contains(part.Of(body), consolidate.PurgedMark) {
			return 0
		}
		// A part that names something tells more than "I've finished the change".
		names := min(len(consolidate.GistOf(part.Of(body)).Words), 8)
		return (0.2 + part.Worth(false)) * float32(names)
	})
	hit := recall.Quote(&p, text.Span{End: len(p.Text)})
	hit.Text = reply.Join(body, kept)
	return hit
}

// Naming returns the latest records that name a file.
func (f *Filter) Naming(file string) (hits []recall.Hit) {
	const most, mostTried = 3, 24
	file = "/" + strings.ToLower(strings.ReplaceAll(file, `\`, "/"))
	isIt := func(name string) bool { return strings.HasSuffix(file, strings.ToLower(path.Clean("/"+name))) }
	for p := range f.Numbered(slices.Backward(f.Numbers(mostTried, archive.FileKey(file)))) {
		if len(hits) == most || !slices.ContainsFunc(text.FileNames(p.Record.Quote), isIt) {
			continue
		}
		if hit, ok := f.ShowRecord(p.Record.ID); ok && hit.Ended == "" && !slices.ContainsFunc(hits, hit.Repeats) {
			hits = append(append(hits, f.Later(hit)...), hit)
		}
	}
	return hits
}
