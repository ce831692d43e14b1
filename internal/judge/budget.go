package judge

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"memfs/archive"
)

// An Account is the day's spending and the state of the breaker. All processes share it, under a lock.
type Account struct {
	Day   string `json:"day"`
	Calls int    `json:"calls"`
	// SpentUSD includes what is reserved for calls under way, so one that is killed stays paid for.
	SpentUSD float64 `json:"spent_usd"`
	// Failures counts those in a row, and OpenUntil is when the breaker lets calls through again.
	Failures  int       `json:"failures"`
	OpenUntil time.Time `json:"open_until,omitzero"`
}

type reservation struct {
	day string
	usd float64
}

// Account returns today's account.
func (j Judge) Account() Account {
	var a Account
	data, _ := os.ReadFile(filepath.Join(j.Dir, "account.json")) // none yet
	if today := j.Now().Format(time.DateOnly); json.Unmarshal(data, &a) != nil || a.Day != today {
		a.Day, a.Calls, a.SpentUSD = today, 0, 0
	}
	if !j.Now().Before(a.OpenUntil) {
		a.OpenUntil = time.Time{}
	}
	return a
}

func (j Judge) update(ctx context.Context, change func(*Account) error) error {
	unlock, err := archive.Lock(ctx, filepath.Join(j.Dir, "lock"))
	if err != nil {
		return Failure("no-account")
	}
	defer unlock()
	a := j.Account()
	if err := change(&a); err != nil {
		return err
	}
	if archive.WriteCache(filepath.Join(j.Dir, "account.json"), archive.Encode(a)) != nil {
		return Failure("no-account") // what cannot be counted is not spent
	}
	return nil
}

func (j Judge) reserve(ctx context.Context, usd float64) (r reservation, err error) {
	err = j.update(ctx, func(a *Account) error {
		switch {
		case !a.OpenUntil.IsZero():
			return Failure("circuit-open")
		case a.Calls >= j.DailyCalls:
			return Failure("call-limit")
		case a.SpentUSD+usd > j.DailyUSD:
			return Failure("budget")
		}
		a.Calls, a.SpentUSD, r = a.Calls+1, a.SpentUSD+usd, reservation{a.Day, usd}
		return nil
	})
	return r, err
}

func (j Judge) settle(r reservation, cost float64, succeeded bool) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = j.update(ctx, func(a *Account) error { // otherwise the reservation stands, which errs on the safe side
		if a.Day == r.day {
			a.SpentUSD += cost - r.usd
		}
		if a.Failures++; succeeded {
			a.Failures = 0
		} else if a.Failures >= j.BreakerFailures {
			a.Failures, a.OpenUntil = 0, j.Now().Add(time.Duration(j.BreakerSeconds)*time.Second)
		}
		return nil
	})
}
