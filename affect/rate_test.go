package affect

import (
	"math"
	"strings"
	"testing"
)

func TestRateLeavesWorkNeutral(t *testing.T) {
	for _, message := range []string{
		"", "kill the process", "fatal error", "the build failed with a fatal error", "remove the dead code",
		"Write a sad poem about war", "Why did the dinosaurs die out?", "tune the garbage collector",
		"rename isAwesome in great_job.go", "what does `you stupid idiot` match",
		"垃圾回收", "滚动", "牛奶", "垃圾回收太频繁，页面滚动有延迟", "殺掉這個進程", "请写一封感谢老师的信",
		"see this\n```\nI hate you, idiot\n```", "2026-01-02 15:04:05 terrible awful disaster", "panic: horrible death",
	} {
		if r := Rate(message); math.Abs(r.Valence) > 0.15 || r.Kind == Praise || r.Kind == Scolding {
			t.Errorf("Rate(%q) = %+v", message, r)
		}
	}
	if r := Rate(""); r != (Rating{Arousal: NeutralArousal}) {
		t.Errorf("an empty message rates %+v", r)
	}
}

func TestRateSignAndKind(t *testing.T) {
	for _, c := range []struct {
		message string
		sign    float64
		kind    Kind
	}{
		{"thanks, that works", 1, Praise}, {"perfect!", 1, Praise}, {"this code is brilliant", 1, Praise},
		{"你太厉害了", 1, Praise}, {"謝謝你", 1, Praise}, {"👍🏽", 1, Praise},
		{"you are useless", -1, Scolding}, {"this code is garbage", -1, Scolding}, {"shut up", -1, Scolding},
		{"滚", -1, Scolding}, {"你這個廢物", -1, Scolding},
		{"love you ❤️", 1, Affection}, {"抱抱", 1, Affection}, {"哈哈哈哈", 1, Casual}, {"lol", 1, Casual},
		{"不好用", -1, ""}, {"好难过", -1, ""}, {"我不是很開心", -1, ""}, {"not helpful", -1, ""}, {"not bad", 1, ""},
		{"the weather is terrible", -1, ""}, {"I'm so frustrated with this bug", -1, ""},
		{"the room was nice but the food was awful", -1, ""}, {"有点贵，但是很好吃", 1, ""},
		{":(", -1, ""}, {"soooo happyyy", 1, ""}, {"救命，怎么办", -1, Serious},
	} {
		if r := Rate(c.message); r.Valence*c.sign < 0.1 || r.Kind != c.kind {
			t.Errorf("Rate(%q) = %+v, want sign %v and kind %q", c.message, r, c.sign, c.kind)
		}
	}
}

func TestRateFeelsEmphasis(t *testing.T) {
	for _, pair := range [][2]string{
		{"I am happy", "I am very happy"}, {"I am happy", "I am happy!!!"}, {"I am angry", "I AM ANGRY"},
		{"开心", "非常开心"}, {"开心", "开心极了"}, {"有点生气", "生气"},
	} {
		plain, strong := Rate(pair[0]), Rate(pair[1])
		if math.Abs(strong.Valence) <= math.Abs(plain.Valence) || strong.Arousal <= plain.Arousal {
			t.Errorf("%q rates %+v, but %q only %+v", pair[0], plain, pair[1], strong)
		}
	}
}

func TestRateReadsTheEndsOfAHugeMessage(t *testing.T) {
	paste := strings.Repeat("ERROR terrible failure\n", 1<<16)
	for _, message := range []string{paste + "thanks, great job", "thanks, great job\n" + paste} {
		if r := Rate(message); r.Kind != Praise {
			t.Errorf("got %+v", r)
		}
	}
}

func FuzzRate(f *testing.F) {
	for _, seed := range []string{"not sooo GOOD!!! :)", "雖然不好用，但是謝謝❤️", "```\n`a` b_c\n", "\xff'’ ?"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, message string) {
		if r := Rate(message); !(math.Abs(r.Valence) <= 1 && r.Arousal >= 0 && r.Arousal <= 1) {
			t.Errorf("Rate(%q) = %+v", message, r)
		}
	})
}
