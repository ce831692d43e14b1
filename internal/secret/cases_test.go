package secret

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// A sample is a text with the secrets in it. {{kind:N}} stands for N random characters, so that no file holds a token.
type sample struct {
	Text    string
	Secrets []string
}

func readSamples(t *testing.T, name string, seed uint64) (samples []sample) {
	data, err := os.ReadFile("testdata/" + name + ".jsonl")
	if err != nil {
		t.Fatal(err)
	}
	const digits, upper = "0123456789", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alnum := digits + upper + strings.ToLower(upper)
	alphabets := map[string]string{"alnum": alnum, "hex": digits + "abcdef", "b64": alnum + "+/", "upper": upper + digits, "digits": digits}
	random, placeholder := rand.New(rand.NewPCG(seed, 0)), regexp.MustCompile(`\{\{(alnum|hex|b64|upper|digits):(\d+)\}\}`)
	for line := range strings.Lines(string(data)) {
		for _, match := range placeholder.FindAllStringSubmatch(line, -1) {
			size, _ := strconv.Atoi(match[2])
			drawn := make([]byte, size)
			for i := range drawn {
				drawn[i] = alphabets[match[1]][random.IntN(len(alphabets[match[1]]))]
			}
			line = strings.ReplaceAll(line, match[0], string(drawn))
		}
		var s sample
		if err := json.Unmarshal([]byte(line), &s); err != nil {
			t.Fatal(err)
		}
		samples = append(samples, s)
	}
	return samples
}

// isRight reports whether no secret is left, nor a long piece of one, and a text without any is unchanged.
func (s sample) isRight() bool {
	const longestPiece = 8
	blanked := Blank(s.Text)
	for _, secret := range s.Secrets {
		left := strings.ReplaceAll(blanked[strings.Index(s.Text, secret):][:len(secret)], fill, "")
		if len(left) > min(longestPiece, len(secret)/4) {
			return false
		}
	}
	return len(s.Secrets) > 0 || blanked == s.Text
}

// The rules were written with the seen samples at hand. Run with -v for the figures.
func TestSamples(t *testing.T) {
	const draws = 20
	for _, set := range []struct {
		name            string
		masked, damaged float64
	}{{"seen", 0.95, 0.02}, {"unseen", 0.9, 0.025}} {
		var all, wrong [2]float64 // of those without a secret, and with one
		for seed := range uint64(draws) {
			for _, s := range readSamples(t, set.name, seed) {
				kind := min(len(s.Secrets), 1)
				if all[kind]++; !s.isRight() {
					wrong[kind]++
					if set.name == "seen" && testing.Verbose() {
						t.Logf("%q", Mask(s.Text))
					}
				}
			}
		}
		masked, damaged := 1-wrong[1]/all[1], wrong[0]/all[0]
		t.Logf("%s: %.3f masked, %.3f damaged", set.name, masked, damaged)
		if masked < set.masked || damaged > set.damaged {
			t.Errorf("%s: want at least %.2f masked and at most %.2f damaged", set.name, set.masked, set.damaged)
		}
	}
}
