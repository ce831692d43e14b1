// Command release builds the archives of a release, with their checksums: go run ./release -version 1.2.3
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing/fstest"
	"time"
)

// shipped goes into each archive beside the binary, which holds word tables under these licences.
var shipped = []string{"README.md", "README.zh.md", "LICENSE", "NOTICE.md", "internal/text/words/tables/LICENSE.opencc", "affect/tables/lists/LICENSE.afinn"}

func main() {
	version := flag.String("version", "0.1.0", "the version to build")
	out := flag.String("out", "dist", "the folder for the archives")
	targets := flag.String("targets", "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64", "the systems to build for")
	flag.Parse()
	log.SetFlags(0)
	if err := os.MkdirAll(*out, 0o755); err != nil {
		log.Fatal(err)
	}
	var checksums bytes.Buffer
	for target := range strings.SplitSeq(*targets, ",") {
		system, architecture, _ := strings.Cut(target, "/")
		name, data, err := build(*version, system, architecture, *out)
		if err == nil {
			err = os.WriteFile(filepath.Join(*out, name), data, 0o644)
		}
		if err != nil {
			log.Fatalf("%s: %v", target, err)
		}
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(data), name)
		fmt.Println(filepath.Join(*out, name))
	}
	if err := os.WriteFile(filepath.Join(*out, "checksums.txt"), checksums.Bytes(), 0o644); err != nil {
		log.Fatal(err)
	}
}

func build(version, system, architecture, out string) (name string, data []byte, err error) {
	binary := filepath.Join(out, "memfs")
	if system == "windows" {
		binary += ".exe"
	}
	defer os.Remove(binary)
	command := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w -X main.release="+version, "-o", binary, "./cmd/memfs")
	command.Env, command.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+architecture), os.Stderr
	if err := command.Run(); err != nil {
		return "", nil, err
	}
	files := fstest.MapFS{}
	for _, path := range append(shipped, binary) {
		// A fixed time makes the same source give the same checksum.
		file := &fstest.MapFile{Mode: 0o644, ModTime: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
		if file.Data, err = os.ReadFile(path); err != nil {
			return "", nil, err
		}
		if files[filepath.Base(path)] = file; path == binary {
			file.Mode = 0o755
		}
	}
	return pack(fmt.Sprintf("memfs_%s_%s_%s", version, system, architecture), files, system == "windows")
}

func pack(name string, files fs.FS, asZip bool) (string, []byte, error) {
	var packed bytes.Buffer
	if asZip {
		w := zip.NewWriter(&packed)
		err := errors.Join(w.AddFS(files), w.Close())
		return name + ".zip", packed.Bytes(), err
	}
	compressed := gzip.NewWriter(&packed)
	w := tar.NewWriter(compressed)
	err := errors.Join(w.AddFS(files), w.Close(), compressed.Close())
	return name + ".tar.gz", packed.Bytes(), err
}
