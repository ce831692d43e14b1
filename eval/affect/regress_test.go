package affecteval

import (
	"math"
	"testing"
)

func TestRegressMovesOnlyLooseBeliefs(t *testing.T) {
	samples := []sample{{[]feature{{"loose", 1}, {"firm", 1}}, math.Tanh(0.5), 1}}
	beliefs := map[string]belief{"loose": {0, 1e-6}, "firm": {0.2, 1e6}}
	got := regress(samples, func(key string) belief { return beliefs[key] })
	if math.Abs(got["loose"]-0.3) > 0.01 || math.Abs(got["firm"]-0.2) > 0.01 {
		t.Errorf("got %v", got)
	}
}
