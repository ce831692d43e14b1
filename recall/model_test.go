package recall

import "testing"

func TestTheWeightsFileNamesEveryFeature(t *testing.T) {
	if DefaultModel().String() != weights {
		t.Error("weights.txt does not match the features; run go run ./eval -refit")
	}
}
