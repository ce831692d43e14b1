package consolidate

import (
	"fmt"
	"strings"
	"testing"
)

func TestEachMeasureOfATargetHasItsWeights(t *testing.T) {
	var want []string
	for i, name := range TargetMeasures {
		want = append(want, fmt.Sprintf("%s %.2f %.2f", name, TargetWeights()[i], TargetWeights()[len(TargetMeasures)+i]))
	}
	if got := strings.Join(strings.Fields(targetWeights), " "); got != strings.Join(want, " ") {
		t.Error("targets.txt does not match the measures; run go run ./eval -only targets -refit")
	}
}
