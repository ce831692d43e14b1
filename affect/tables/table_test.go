package tables

import "testing"

func TestFindReturnsWhatWasBuilt(t *testing.T) {
	entries := map[string]Entry{"a": {}, "good": {0.3, 0, Approval}, "good job": {0.5, -0.2, 0}, "牛奶": {}}
	table := Build(entries)
	for key, want := range entries {
		if got, found, longer := table.Find(key); got != want || !found || longer != (key == "good") {
			t.Errorf("Find(%q) = %v, %v, %v", key, got, found, longer)
		}
	}
	for key, want := range map[string]bool{"!": false, "go": true, "牛": true, "😀": false} {
		if _, found, longer := table.Find(key); found || longer != want {
			t.Errorf("Find(%q): found %v, longer %v", key, found, longer)
		}
	}
}

func TestBuiltinIsUnderOneMegabyte(t *testing.T) {
	if size := len(Builtin()); size == 0 || size >= 1e6 {
		t.Errorf("the table has %d bytes", size)
	}
}
