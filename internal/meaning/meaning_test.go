package meaning

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func likeness(a, b string) float32 { return new(OfText(a)).Likeness(new(OfText(b))) }

func TestANeedIsNearerItsStatementThanAnother(t *testing.T) {
	for _, c := range [][3]string{
		{"Which car do I have?", "I drive a red Corolla.", "We use Postgres."},
		{"Which database?", "We use Postgres.", "I drive a red Corolla."},
		{"我的猫", "Our kitten sleeps all day.", "The invoice is overdue."},
		{"Plan a dinner", "我对花生过敏。", "服务器在法兰克福。"},
	} {
		if near, far := likeness(c[0], c[1]), likeness(c[0], c[2]); near <= far {
			t.Errorf("%q is %.2f like %q, and %.2f like %q", c[0], near, c[1], far, c[2])
		}
	}
}

// The index keeps a short code of each vector, which has to rank as the vector does.
func TestACodeKeepsTheLikeness(t *testing.T) {
	const mostError = 0.12
	words := strings.Fields("car dog invoice deploy garden piano tax flight 医院 咖啡 数据库 周末 rain contract sister")
	random := rand.New(rand.NewPCG(1, 2))
	some := func() Vector {
		random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
		return OfText(strings.Join(words[:1+random.IntN(6)], " "))
	}
	for range 300 {
		a, b := some(), some()
		exact, coded := a.Likeness(&b), new(a.Probe()).Likeness(new(b.Code()))
		if max(exact-coded, coded-exact) > mostError {
			t.Fatalf("%.2f became %.2f", exact, coded)
		}
	}
}

func TestTextWithNoKnownWordIsLikeNothing(t *testing.T) {
	for _, s := range []string{"", "?!", "qzxqzxq"} {
		if got := likeness(s, "car"); got != 0 {
			t.Errorf("%q is %v like a car", s, got)
		}
	}
}
