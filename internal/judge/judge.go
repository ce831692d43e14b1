// Package judge asks TypeSafe Jev, through OpenRouter, typed questions about memories. It answers with
// probabilities and choices, and never writes text. This is the only code in memfs that calls out to the network.
package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strconv"
	"time"

	"memfs/internal/secret"
	"memfs/internal/text"
)

// Config is the [judge] table of the machine config.
type Config struct {
	Enabled  bool   `toml:"enabled"`
	Endpoint string `toml:"endpoint"`
	Model    string `toml:"model"`
	// Candidates is how many of the local ranker's passages one call judges.
	Candidates int `toml:"candidates"`

	InjectProbability   float64 `toml:"inject_probability"`
	RecallProbability   float64 `toml:"recall_probability"`
	WorthProbability    float64 `toml:"worth_probability"`
	SupersedeConfidence float64 `toml:"supersede_confidence"`

	InjectTimeoutMS int `toml:"inject_timeout_ms"`
	TimeoutMS       int `toml:"timeout_ms"`

	DailyUSD   float64 `toml:"daily_usd"`
	DailyCalls int     `toml:"daily_calls"`
	// USDPerMillionTokens prices a reservation, and a call whose answer does not give its cost.
	USDPerMillionTokens float64 `toml:"usd_per_million_tokens"`
	BreakerFailures     int     `toml:"breaker_failures"`
	BreakerSeconds      int     `toml:"breaker_seconds"`
}

// DefaultConfig is off.
func DefaultConfig() Config {
	return Config{
		Endpoint: "https://openrouter.ai/api/alpha/decisions", Model: "typesafe/jev-1.13", Candidates: 8,
		InjectProbability: 0.6, RecallProbability: 0.5, WorthProbability: 0.35, SupersedeConfidence: 0.7,
		InjectTimeoutMS: 1500, TimeoutMS: 15000,
		DailyUSD: 0.5, DailyCalls: 3000, USDPerMillionTokens: 0.042, BreakerFailures: 3, BreakerSeconds: 300,
	}
}

// Check reports a setting that cannot be meant.
func (c Config) Check() error {
	if !c.Enabled {
		return nil
	}
	endpoint, err := url.Parse(c.Endpoint)
	if err != nil || endpoint.Scheme != "https" && (endpoint.Scheme != "http" || endpoint.Hostname() != "localhost" && !net.ParseIP(endpoint.Hostname()).IsLoopback()) {
		return errors.New("judge.endpoint must be https, or http on this machine, since the key is sent to it")
	}
	if least := min(c.InjectProbability, c.RecallProbability, c.WorthProbability, c.SupersedeConfidence); !(least >= 0) ||
		max(c.InjectProbability, c.RecallProbability, c.WorthProbability, c.SupersedeConfidence) > 1 {
		return errors.New("the judge's probabilities must be from 0 to 1")
	}
	if c.Candidates < 1 || c.Candidates > 32 || min(c.InjectTimeoutMS, c.TimeoutMS, c.BreakerFailures) < 1 || c.InjectTimeoutMS > 3500 {
		return errors.New("judge.candidates must be from 1 to 32, inject_timeout_ms from 1 to 3500, and timeout_ms and breaker_failures positive")
	}
	return nil
}

// A Judge makes decisions within this machine's budget, which it keeps in Dir.
type Judge struct {
	Config
	Dir string
	Now func() time.Time
}

// A Failure is why there is no decision, in a word or two: "timeout", "http-429", "budget". It never holds
// anything that the service said, which could echo the request.
type Failure string

func (f Failure) Error() string { return string(f) }

// A Candidate is a memory to be judged. Its ID goes only into the audit log.
type Candidate struct{ ID, Text string }

// How much of a text is sent, in bytes.
const longestQuery, longestCandidate = 1500, 600

func outgoing(s string, limit int) string {
	return text.Cut(secret.MaskForSending(text.Cut(s, 8*limit)), limit)
}

func label(i int) string { return "m" + strconv.Itoa(i+1) }

// The gates, as the audit log names them.
const (
	InjectGate = "inject"
	RecallGate = "recall"
	WriteGate  = "write"
)

// Relevant returns, for each candidate, the probability that it helps with the query, and the threshold of the gate.
func (j Judge) Relevant(ctx context.Context, gate, query string, candidates []Candidate) (probabilities []float64, threshold float64, err error) {
	threshold, timeout := j.RecallProbability, j.TimeoutMS
	if gate == InjectGate {
		threshold, timeout = j.InjectProbability, j.InjectTimeoutMS
	}
	memories, questions := map[string]string{}, map[string]question{}
	for i, c := range candidates {
		memories[label(i)] = outgoing(c.Text, longestCandidate)
		questions[label(i)] = question{Type: "noul", Instructions: fmt.Sprintf("Would memories.%s help to answer the query, or to carry it out? Sharing words is not enough.", label(i))}
	}
	entry := Entry{Gate: gate, Threshold: threshold}
	state := map[string]any{"query": outgoing(query, longestQuery), "memories": memories}
	err = j.decide(ctx, &entry, candidates, timeout, state, questions, func(answers map[string]answer) {
		for i := range candidates {
			probabilities = append(probabilities, *answers[label(i)].Noul)
		}
		entry.Probabilities = probabilities
	})
	return probabilities, threshold, err
}

// A Review is the write gate's answer.
type Review struct {
	// Doubtful is set when the memory seems not worth keeping.
	Doubtful bool
	// Supersedes is the position of the candidate that it replaces, or -1. Unsure is set if one was chosen, but without confidence.
	Supersedes int
	Unsure     bool
}

// Review asks whether a new memory is worth keeping, and which of the candidates it replaces.
func (j Judge) Review(ctx context.Context, memory string, candidates []Candidate) (Review, error) {
	questions := map[string]question{"worth_keeping": {Type: "noul", Instructions: "Is new_memory lasting and of use later, rather than passing?"}}
	choices := map[string]string{"none": "It replaces none of them: it is about something else, or adds to them."}
	for i, c := range candidates {
		choices[label(i)] = outgoing(c.Text, longestCandidate)
		questions["supersedes"] = question{Type: "choice", Instructions: "Which earlier memory does new_memory make untrue or out of date?", Criteria: choices}
	}
	review, entry := Review{Supersedes: -1}, Entry{Gate: WriteGate, Threshold: j.SupersedeConfidence}
	state := map[string]any{"new_memory": outgoing(memory, longestQuery)}
	err := j.decide(ctx, &entry, candidates, j.TimeoutMS, state, questions, func(answers map[string]answer) {
		entry.Worth, review.Doubtful = answers["worth_keeping"].Noul, *answers["worth_keeping"].Noul < j.WorthProbability
		chosen := answers["supersedes"]
		for i, c := range candidates {
			if entry.Probabilities = append(entry.Probabilities, chosen.Probabilities[label(i)]); chosen.Choice != label(i) {
				continue
			}
			entry.Choice, entry.Confidence = c.ID, cmp.Or(chosen.Confidence, new(chosen.Probabilities[label(i)]))
			if review.Unsure = *entry.Confidence < j.SupersedeConfidence; !review.Unsure {
				review.Supersedes = i
			}
		}
	})
	return review, err
}

// decide makes one call: key, breaker and reservation first, then settlement and the audit log, whatever the outcome.
func (j Judge) decide(ctx context.Context, entry *Entry, candidates []Candidate, timeoutMS int, state any, questions map[string]question, use func(map[string]answer)) (err error) {
	started := time.Now()
	ctx, cancel := context.WithTimeout(ctx, time.Duration(timeoutMS)*time.Millisecond)
	defer cancel()
	defer func() { j.audit(entry, candidates, time.Since(started), err) }()
	key := os.Getenv("OPENROUTER_API_KEY")
	if key == "" {
		return Failure("no-api-key")
	}
	body := encodeRequest(j.Model, state, questions)
	// No token is shorter than a byte, so the real cost can only be less.
	reserved, err := j.reserve(ctx, j.price(len(body)))
	if err != nil {
		return err
	}
	reply, err := post(ctx, j.Endpoint, key, body)
	if entry.CostUSD = reserved.usd; reply.Usage.Cost != nil && *reply.Usage.Cost >= 0 {
		entry.CostUSD = *reply.Usage.Cost
	} else if reply.Usage.InputTokens > 0 {
		entry.CostUSD = j.price(reply.Usage.InputTokens)
	}
	if err == nil {
		err = reply.check(questions)
	}
	if j.settle(reserved, entry.CostUSD, err == nil); err == nil {
		use(reply.Answers)
	}
	return err
}

func (j Judge) price(tokens int) float64 { return float64(tokens) * j.USDPerMillionTokens / 1e6 }
