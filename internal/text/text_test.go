package text

import (
	"slices"
	"testing"
	"unicode/utf8"
)

func TestEveryTermOfTheQueryIsInTheText(t *testing.T) {
	for query, text := range map[string]string{
		"archiving": "archived", "go": "went", "cafe": "Cafe\u0301", "STRASSE": "Straße", "zoom": "用ＺＯＯＭ开", "週會": "周会", "Mel": "Mel’s",
		"1.3.0": "v1.3.0", "dial_test.go": "src/net/dial_test.go", "config": "parseConfig", "30": "30ms", "c++": "Ｃ＋＋",
	} {
		have := Tokens(text)
		for _, token := range Tokens(query) {
			if token.Kind != Word || query != "1.3.0" {
				if !slices.ContainsFunc(have, func(o Token) bool { return o.Term == token.Term }) {
					t.Errorf("%q lacks %q", text, query[token.Start:token.End])
				}
			}
		}
	}
}

func TestSentences(t *testing.T) {
	const text = "Dr. Lee uses v1.3.0, e.g. at home. Really?! 好的。“走吧！”\n1. First item"
	var got []string
	for _, span := range Sentences(text) {
		got = append(got, span.Of(text))
	}
	if want := []string{"Dr. Lee uses v1.3.0, e.g. at home.", "Really?!", "好的。", "“走吧！”", "1. First item"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzText(f *testing.F) {
	f.Add("It's parseConfig/v1.2 C++ 我家的貓。𠮷🙂 Dr. x")
	f.Fuzz(func(t *testing.T, s string) {
		for _, token := range Tokens(s) {
			if token.Start >= token.End || int(token.End) > len(s) {
				t.Errorf("token %+v in %q", token, s)
			}
		}
		for _, piece := range Pieces(s, 16) {
			if piece.End-piece.Start > 16 || utf8.ValidString(s) && !utf8.ValidString(piece.Of(s)) {
				t.Errorf("piece %q of %q", piece.Of(s), s)
			}
		}
	})
}
