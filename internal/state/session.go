package state

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/intake"
)

// Bounds on what is kept about sessions.
const (
	mostSessions = 300
	mostRecent   = 128
	mostShown    = 2000
)

// A Session is what this machine knows of a conversation under way. It holds ids, hashes and counts, never text.
type Session struct {
	ID      string `json:"id,omitempty"`
	Project string `json:"project,omitempty"`
	Host    string `json:"host,omitempty"`
	// Parents are the sessions that it is a fork of, while their words are in its context.
	Parents []string `json:"parents,omitempty"`
	// Compactions and Prompts count those of the whole session.
	Compactions int `json:"context,omitempty"`
	Prompts     int `json:"prompts,omitempty"`
	// HasRules, Shown and Tone say what the model has in context.
	HasRules bool     `json:"has_rules,omitempty"`
	Shown    []string `json:"shown,omitempty"`
	Tone     string   `json:"tone,omitempty"`
	// Owed is a brief that the host has not taken yet: Starting or Resuming.
	Owed string `json:"owed,omitempty"`
	// JustCompacted is set until the next prompt, since hosts signal one compaction several times.
	JustCompacted bool `json:"just_compacted,omitempty"`
	// LastPrompt is the id of the latest prompt, and Unanswered a digest of its words until the reply comes.
	LastPrompt string `json:"last_prompt,omitempty"`
	Unanswered string `json:"unanswered,omitempty"`
	// Recent are the ids of the latest turns, for telling a redelivery.
	Recent []string `json:"recent,omitempty"`
	// ReplySize and ReplyDigest stand for the latest reply.
	ReplySize   int    `json:"reply_size,omitempty"`
	ReplyDigest string `json:"reply_digest,omitempty"`
	// Repairs counts those asked for since the latest prompt.
	Repairs int            `json:"repairs,omitempty"`
	Intake  intake.Session `json:"intake,omitzero"`
	// Known is what a reply may come from.
	Known consolidate.Context `json:"known,omitzero"`
}

// The briefs that a session can be owed.
const (
	Starting = "start"
	Resuming = "resume"
)

// HasInContext reports whether a passage was said in the session since its latest compaction.
func (s *Session) HasInContext(p *archive.Passage) bool {
	isOwn := s.ID != "" && p.Session == s.ID || slices.Contains(s.Parents, p.Session)
	return isOwn && p.Context == s.Compactions && archive.IsDialogue(p.Path)
}

// Compact notes that the model has lost its context.
func (s *Session) Compact() {
	s.Compactions++
	s.HasRules, s.Shown, s.Tone, s.Parents = false, nil, "", nil
	s.Owed, s.JustCompacted = Resuming, true
}

// InSession runs work on a session's state and saves the result, while no other process does. It waits only briefly:
// where the state cannot be locked, read or written, work runs all the same. A session with no id is not kept.
func (d Dir) InSession(ctx context.Context, id string, work func(*Session) error) error {
	if id == "" {
		return work(&Session{})
	}
	return d.inSessionFile(ctx, consolidate.Digest(20, id), func(s *Session) error {
		s.ID = id
		return work(s)
	})
}

func (d Dir) inSessionFile(ctx context.Context, name string, work func(*Session) error) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	// Sessions share sixteen locks, which therefore never need pruning.
	unlock, lockErr := d.Lock(ctx, "session-"+name[:1])
	path := d.Path("sessions", name)
	s, before, readErr := readSession(path)
	err := errors.Join(lockErr, readErr, work(s))
	if lockErr != nil {
		return err
	}
	defer unlock()
	if before == nil {
		err = errors.Join(err, makeRoom(filepath.Dir(path)))
	}
	s.Recent, s.Shown = s.Recent[max(0, len(s.Recent)-mostRecent):], s.Shown[max(0, len(s.Shown)-mostShown):]
	return errors.Join(err, archive.WriteCache(path, archive.Encode(s)))
}

// readSession starts afresh if the state is missing or damaged.
func readSession(path string) (s *Session, data []byte, err error) {
	data, err = archive.ReadIfAny(path)
	s = &Session{}
	if len(data) > 0 && json.Unmarshal(data, s) != nil {
		s = &Session{}
	}
	return s, data, err
}

// sessionFiles lists them, the latest first.
func sessionFiles(dir string) (files []fs.FileInfo, err error) {
	entries, err := archive.ReadDirIfAny(dir)
	for _, entry := range entries {
		if info, gone := entry.Info(); gone == nil && entry.Name()[0] != '.' {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return files, err
}

// makeRoom drops the idlest third when there are too many, so that it seldom has to look at them all.
func makeRoom(dir string) error {
	entries, err := archive.ReadDirIfAny(dir)
	if err != nil || len(entries) < mostSessions {
		return errors.Join(err, os.MkdirAll(dir, archive.PrivateFolder))
	}
	files, err := sessionFiles(dir)
	for _, file := range files[len(files)*2/3:] {
		err = errors.Join(err, archive.RemoveIfAny(filepath.Join(dir, file.Name())))
	}
	return err
}

// Inherit gives a fork what its parent has in context and keeps hidden. With no parent named, that is the session of
// the same host and project that was heard from last. If it is not known here, the fork is owed a brief as a resumed one is.
func (d Dir) Inherit(fork *Session, parent string) error {
	files, err := sessionFiles(d.Path("sessions"))
	for i := 0; err == nil && i < len(files); i++ {
		var s *Session
		s, _, err = readSession(d.Path("sessions", files[i].Name()))
		isLatest := parent == "" && s.Host == fork.Host && s.Project == fork.Project && s.Prompts > 0
		if s.ID != "" && (s.ID == parent || isLatest) {
			s.ID, s.Project, s.Parents, s.Unanswered = fork.ID, fork.Project, append(s.Parents, s.ID), ""
			*fork = *s
			return err
		}
	}
	fork.Owed = Resuming
	return err
}

// Answering returns the session of a project whose model is at work on a prompt, or "". MCP does not say which
// session calls a tool, but the hook has heard from that one just before.
func (d Dir) Answering(project string) (string, error) {
	const longestSilence = 10 * time.Minute
	files, err := sessionFiles(d.Path("sessions"))
	for i := 0; err == nil && i < len(files) && time.Since(files[i].ModTime()) < longestSilence; i++ {
		var s *Session
		s, _, err = readSession(d.Path("sessions", files[i].Name()))
		if s.Unanswered != "" && strings.EqualFold(s.Project, project) {
			return s.ID, err
		}
	}
	return "", err
}

// DropWords removes the hashed words of purged memories from every session. Their ids stay, for a reply under way.
func (d Dir) DropWords(ctx context.Context, purged func(record string) bool) error {
	files, err := sessionFiles(d.Path("sessions"))
	for _, file := range files {
		path := d.Path("sessions", file.Name())
		dropErr := d.inSessionFile(ctx, file.Name(), func(s *Session) error {
			for i, memory := range s.Known.Memories {
				if purged(memory.Record) {
					s.Known.Memories[i].Gist, s.Known.Prompt = consolidate.Gist{}, nil
				}
			}
			return nil
		})
		// The time of the file says when the session was last heard from.
		err = errors.Join(err, dropErr, os.Chtimes(path, time.Time{}, file.ModTime()))
	}
	return err
}
