package judge

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strconv"

	"memfs/archive"
)

type question struct {
	Type         string            `json:"type"`
	Instructions string            `json:"instructions"`
	Criteria     map[string]string `json:"criteria,omitempty"`
}

type answer struct {
	Noul          *float64           `json:"noul"`
	Choice        string             `json:"choice"`
	Probabilities map[string]float64 `json:"probabilities"`
	Confidence    *float64           `json:"confidence"`
}

type reply struct {
	Answers map[string]answer `json:"answers"`
	Usage   struct {
		InputTokens int      `json:"input_tokens"`
		Cost        *float64 `json:"cost"`
	} `json:"usage"`
}

func encodeRequest(model string, state any, questions map[string]question) []byte {
	return archive.Encode(map[string]any{"model": model, "state": state, "questions": questions})
}

func post(ctx context.Context, endpoint, key string, body []byte) (r reply, err error) {
	const largestReply = 1 << 20
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint, bytes.NewReader(body))
	if err != nil {
		return r, Failure("network")
	}
	request.Header.Set("Authorization", "Bearer "+key)
	request.Header.Set("Content-Type", "application/json")
	// A redirect would take the key, and the memories, to a place that the user did not choose.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err == nil {
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return r, Failure("http-" + strconv.Itoa(response.StatusCode))
		}
		body, err = io.ReadAll(io.LimitReader(response.Body, largestReply))
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return r, Failure("timeout")
	case err != nil:
		return r, Failure("network")
	case json.Unmarshal(body, &r) != nil:
		return reply{}, Failure("malformed-json")
	}
	return r, nil
}

// check accepts a reply only if it answers every question, with a value that the question allows.
func (r reply) check(questions map[string]question) error {
	for name, q := range questions {
		a := r.Answers[name]
		if q.Type == "noul" && (a.Noul == nil || *a.Noul < 0 || *a.Noul > 1) || q.Type == "choice" && q.Criteria[a.Choice] == "" {
			return Failure("missing-answers")
		}
	}
	return nil
}
