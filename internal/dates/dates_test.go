package dates

import (
	"strings"
	"testing"

	"memfs/internal/text"
)

var wednesday = Date(2027, 6, 9)

func TestFind(t *testing.T) {
	for question, want := range map[string]string{
		"昨天聊了什么": "2027-06-08", "大前天": "2027-06-06", "三天前": "2027-06-06", "上周三": "2027-06-02", "上上周五": "2027-05-28",
		"上个星期天": "2027-06-06", "上週": "2027-05-31 2027-06-06", "上个月": "2027-05-01 2027-05-31", "上月底": "2027-05-21 2027-05-31",
		"去年夏天": "2026-06-01 2026-08-31", "七月下旬": "2026-07-21 2026-07-31", "二〇二五年三月十五日": "2025-03-15",
		"2025年8月": "2025-08-01 2025-08-31", "最近三天": "2027-06-06 2027-06-09", "去年底": "2026-09-01 2026-12-31",
		"last March": "2027-03-01 2027-03-31", "two weeks ago": "2027-05-23 2027-05-29", "last Monday": "2027-06-07",
		"on the 4th of May, 2023": "2023-05-04", "Oct. 13 2023": "2023-10-13", "in May": "2027-05-01 2027-05-31",
		"March last year": "2026-03-01 2026-03-31", "in 2022": "2022-01-01 2022-12-31", "25/12/2026": "2026-12-25", "04.03.2026": "2026-03-04",
		"may I ask": "", "we march on": "", "port 2020": "", "v1.3.0": "", "01/02/2026": "", "2026-02-30": "", "每周三开会": "", "晚上周围很安静": "",
	} {
		var got []string
		for _, m := range Find(text.Fold(question), wednesday) {
			if got = append(got, m.From.String()); m.To != m.From {
				got = append(got, m.To.String())
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", question, got, want)
		}
	}
}

func TestLastDayAsked(t *testing.T) {
	for question, want := range map[string]string{
		"my rent in April": "2027-04-30", "四月的房租": "2027-04-30", "my rent before April": "2027-03-31", "四月之前的房租": "2027-03-31",
		"my rent before June": "2027-05-31", "my rent in April, after tax": "2027-04-30", "搬家之后四月的房租": "2027-04-30",
		"since April, what is my rent": "", "my rent after the 4th of May": "", "四月以来的房租": "", "从四月起房租多少": "", "my rent in June": "",
	} {
		if got := LastDayAsked(text.Fold(question), wednesday).String(); got != want {
			t.Errorf("%s: got %q, want %q", question, got, want)
		}
	}
}

func TestADateWithNoYearMatchesEveryYear(t *testing.T) {
	march := Find("in march", wednesday)[0]
	for day, want := range map[Day]int{Date(2019, 3, 31): 0, Date(2024, 4, 2): 2, Date(2030, 2, 28): -1} {
		if got := march.Distance(day); got != want {
			t.Errorf("%s: got %d, want %d", day, got, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("### #1 ｜ 2026-11-03 ｜ 21:40 去年七月下旬 the last week of may 999 years ago")
	f.Fuzz(func(t *testing.T, s string) {
		folded := text.Fold(s)
		for _, m := range Find(folded, wednesday) {
			if m.From > m.To || m.Start >= m.End || m.End > len(folded) {
				t.Errorf("%q: %+v", s, m)
			}
		}
		ReadTitle(s, wednesday).OnlyDate()
	})
}
