package gitsync

import (
	"bufio"
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os/exec"
	"strings"
	"sync"
	"time"

	"memfs/archive"
)

// A tree gives the id of each regular file's content, by its path.
type tree map[string]string

// tree lists a commit. There is nothing in "".
func (r repository) tree(commit string) (tree, error) {
	files := tree{}
	if commit == "" {
		return files, nil
	}
	listing, err := r.feed(nil, "ls-tree", "-r", "-z", commit)
	for entry := range strings.SplitSeq(listing, "\x00") {
		if about, name, _ := strings.Cut(entry, "\t"); strings.HasPrefix(about, "100") {
			files[name] = about[strings.LastIndexByte(about, ' ')+1:]
		}
	}
	return files, err
}

// blobs reads contents by their ids, all through one process.
type blobs struct {
	process *exec.Cmd
	ask     io.WriteCloser
	answers *bufio.Reader
	newHash func() hash.Hash
}

func (r repository) openBlobs() (*blobs, error) {
	b := &blobs{process: r.command("cat-file", "--batch"), newHash: sha1.New}
	if r.ask("rev-parse", "--show-object-format") == "sha256" {
		b.newHash = sha256.New
	}
	ask, askErr := b.process.StdinPipe()
	answers, answerErr := b.process.StdoutPipe()
	if err := errors.Join(askErr, answerErr); err != nil {
		return nil, err
	}
	b.ask, b.answers = ask, bufio.NewReader(answers)
	return b, b.process.Start()
}

func (b *blobs) close() error { return errors.Join(b.ask.Close(), b.process.Wait()) }

// read returns nil for the id "", and for no other.
func (b *blobs) read(id string) ([]byte, error) {
	if id == "" {
		return nil, nil
	}
	if _, err := fmt.Fprintln(b.ask, id); err != nil {
		return nil, err
	}
	var size int
	if _, err := fmt.Fscanf(b.answers, id+" blob %d\n", &size); err != nil {
		return nil, fmt.Errorf("git cannot read the object %s: %w", id, err)
	}
	if size > archive.MaxFileSize {
		_, err := b.answers.Discard(size + 1)
		return nil, cmp.Or(err, errTooLarge)
	}
	content := make([]byte, size+1)
	_, err := io.ReadFull(b.answers, content)
	return content[:size], err
}

var errTooLarge = fmt.Errorf("it is larger than the limit of %d MB", archive.MaxFileSize>>20)

// id is the inverse of read.
func (b *blobs) id(content []byte) string {
	if content == nil {
		return ""
	}
	h := b.newHash()
	fmt.Fprintf(h, "blob %d\x00", len(content))
	h.Write(content)
	return hex.EncodeToString(h.Sum(nil))
}

// An edit writes the changes of a commit, in the language of git fast-import.
type edit struct{ io.Writer }

func (e edit) put(name string, content []byte) {
	fmt.Fprintf(e, "M 100644 inline %s\ndata %d\n%s\n", quotePath(name), len(content), content)
}

func (e edit) remove(name string) { fmt.Fprintf(e, "D %s\n", quotePath(name)) }

func (e edit) replaceAll(files tree) {
	fmt.Fprintln(e, "deleteall")
	for name, id := range files {
		fmt.Fprintf(e, "M 100644 %s %s\n", id, quotePath(name))
	}
}

var pathEscapes = sync.OnceValue(func() *strings.Replacer { return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`) })

func quotePath(name string) string { return `"` + pathEscapes().Replace(name) + `"` }

// commit makes a commit without the index or the work tree, so no ignore file, filter or nested repository has a say.
func (r repository) commit(ref, parent, message string, changes func(edit)) (string, error) {
	anonymous := fmt.Sprintf("memfs <memfs@localhost> %d +0000", time.Now().Unix())
	committer := cmp.Or(r.ask("var", "GIT_COMMITTER_IDENT"), anonymous)
	input, output := io.Pipe()
	var writing sync.WaitGroup
	writing.Go(func() {
		out := bufio.NewWriter(output)
		fmt.Fprintf(out, "commit %s\ncommitter %s\ndata %d\n%s\n", ref, committer, len(message), message)
		if parent != "" {
			fmt.Fprintln(out, "from", parent)
		}
		changes(edit{out})
		fmt.Fprintln(out, "done")
		output.CloseWithError(out.Flush())
	})
	_, err := r.feed(input, "fast-import", "--quiet", "--force", "--done")
	input.Close()
	writing.Wait()
	if err != nil {
		return "", err
	}
	return r.run("rev-parse", ref)
}
