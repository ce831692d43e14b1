package consolidate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"memfs"
	"memfs/archive"
	"memfs/consolidate"
	"memfs/consolidate/change"
)

// In a story each message replaces the one before. After " > " it comes days later, and after " >> " straight away.
var corrections = []string{
	"We deploy on Tuesdays. > Correction: we deploy on Fridays now. > We deploy on Mondays now, not Fridays.",
	"The retro is on Thursday. >> We moved it to Friday.",
	"The port is 8080. > Actually the port is 8443.",
	"The proxy port is 3128. > Actually the proxy port is 3129. > The proxy port is now 9000.",
	"I live in Leeds. > I live in Bristol now.",
	"I eat red meat. > I no longer eat red meat.",
	"The orders database is MySQL. > The orders database is not MySQL but Postgres.",
	"Always squash commits before merging. > We no longer squash commits before merging.",
	"Release notes must be in English. > From now on, release notes must be in Spanish.",
	"The request timeout is 30 seconds. > We raised the request timeout to 2 minutes. > The request timeout is 90 seconds now.",
	"My insulin dose is 12 units. > My insulin dose is now 14 units.",
	"The storage quota is 50 GB. >> Sorry, 500 GB.",
	"The caterer is Rosalind. > The caterer is Bernard now.",
	"I drive a Corolla. > I sold the Corolla.",
	"We use Mocha for unit tests. > We switched from Mocha to Vitest.",
	"The visa appointment is on March 3. > The visa appointment was postponed to April 9.",
	"My favourite colour is green. > My favourite colour is blue these days.",
	"Alice is the fire warden. > Bob is the fire warden now.",
	"小王负责前端。 > 前端换人了，现在是小李。",
	"周会在周一上午。 > 周会改成周三下午了。 > 周会挪到周五了。",
	"彩排在周六。 >> 挪到周日了。",
	"支付模块的负责人是张磊。 > 支付模块的负责人换人了，现在是陈静。",
	"我住在杭州。 > 我现在住在南京。",
	"我每天喝咖啡。 > 我不再喝咖啡了。",
	"消息队列用的是Kafka。 > 消息队列不是Kafka，而是Pulsar。",
	"房租是每月三千五。 > 房租涨到三千八了。",
	"日志保留30天。 > 更正：日志保留90天。",
	"押金是两千。 >> 说错了，是三千。",
	"仓库在三楼。 > 仓库搬到五楼了。",
	"体检在5月8日。 > 体检推迟到5月20日。",
}

// In these the change is not plain, so the earlier statement stays and brings the later with it.
var looseChanges = []string{
	"I use Vim. > I use Emacs now.",
	"Ingrid owns the search index. > Omar has taken over the search index from Ingrid.",
	"报销单交给小杨。 > 报销单以后交给小马。",
	"Send invoices to Marta. > Send invoices to Felix instead.",
	"Never deploy on a holiday. > You can deploy on a holiday now.",
	"The spare key is under the mat. > I moved the spare key to the shed.",
	"我们的教练是老马。 > 教练换人了。",
	"合并前必须两个人审核。 > 以后合并前一个人审核就行。",
}

// These stories are written alike, but leave the earlier statement standing.
var lookalikes = []string{
	"The book club is on Thursday. > Don't move the book club to Friday.",
	"The book club is on Thursday. > We didn't move the book club to Friday.",
	"The book club is on Thursday. > I asked for the book club to be moved to Friday.",
	"读书会在周一上午。 > 读书会别改成周三下午。",
	"读书会在周一上午。 > 读书会不要改到周三。",
	"读书会在周一上午。 > 读书会没改到周三。",
	"The staging cluster has 3 nodes. > The production cluster has 5 nodes now.",
	"The billing service uses Oracle. > We switched the shipping service to Cassandra.",
	"The piano lesson is on Monday. >> The swimming lesson is on Wednesday now.",
	"My sister lives in Dublin. > My cousin moved to Lisbon.",
	"My brother plays the oboe. > My brother moved to Denver.",
	"The wedding is on June 14. > We moved the wedding rehearsal to June 12.",
	"Room 1 has 10 chairs. > Room 2 has 12 chairs now.",
	"We use Slack. > We use Jira now.",
	"The demo is at 3pm. > Could we move the demo to 4pm?",
	"The choir meets on Sundays. > Just this once, the choir meets on Saturday.",
	"I speak French. > I now speak German too.",
	"Had porridge with Sam. > I no longer like porridge.",
	"The lift is slow. >> Sorry to hear that, Sam.",
	"测试环境的端口是8080。 > 预发环境的端口改成9090了。",
	"设计评审在周四。 >> 安全评审挪到周二了。",
	"我哥在成都上班。 > 我同事搬到重庆了。",
	"年会在一月十八号。 > 年会的彩排挪到一月十六号了。",
	"晨跑是六点。 > 要是晨跑改成七点就好了。",
	"我的笔记本是ThinkPad。 > 给ThinkPad换了块电池。",
}

// All the stories are told to one memory, which has thousands of other statements with the same words.
func TestPlainCorrectionsWinAndLookalikesDoNot(t *testing.T) {
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "LocalAppData", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	m := crowdedMemory(t)
	now := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	m.Now = func() time.Time { return now }
	replaced := map[string]bool{}
	tell := func(story string, replaces bool) {
		last := ""
		for sitting := range strings.SplitSeq(story, " > ") {
			now = now.AddDate(0, 0, 2)
			session := now.String()
			for message := range strings.SplitSeq(sitting, " >> ") {
				now = now.Add(time.Minute)
				if _, err := m.Handle(t.Context(), memfs.Event{Kind: memfs.Prompted, Session: session, Text: message}); err != nil {
					t.Fatal(err)
				}
				if replaces && last != "" {
					replaced[last] = true
				}
				last = message
			}
		}
	}
	for _, story := range lookalikes {
		tell(story, false)
	}
	for _, story := range looseChanges {
		tell(story, false)
	}
	for _, story := range corrections {
		tell(story, true)
	}
	if _, err := m.Consolidate(t.Context(), memfs.ConsolidateOptions{}); err != nil {
		t.Fatal(err)
	}
	records, err := m.List(t.Context(), memfs.ListOptions{All: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range records {
		if r.Status != consolidate.Active {
			if !replaced[r.Quote] {
				t.Errorf("%q was retired", r.Quote)
			}
			delete(replaced, r.Quote)
		}
	}
	for _, story := range looseChanges {
		earlier, _, _ := strings.Cut(story, " > ")
		if !slices.ContainsFunc(records, func(r memfs.Record) bool { return r.Quote == earlier && len(r.FollowedBy) > 0 }) {
			t.Errorf("%q would come alone", earlier)
		}
	}
	for quote := range replaced {
		t.Errorf("%q still stands", quote)
	}
}

func crowdedMemory(t *testing.T) *memfs.Memory {
	var diary strings.Builder
	for _, owner := range strings.Fields("garden harbour museum library bakery clinic school theatre farm garage studio hotel") {
		for _, thing := range strings.Fields("gate printer newsletter audit kiosk archive alarm survey tour raffle ledger van fridge camera") {
			for _, fact := range []string{"is on Tuesday", "uses port 8080", "is in Leeds", "costs $30", "belongs to Marta", "runs on MySQL", "takes 30 seconds", "was not ready", "is green"} {
				fmt.Fprintf(&diary, "The %s %s %s.\n\n", owner, thing, fact)
			}
		}
	}
	for _, owner := range strings.Fields("花园 码头 博物馆 图书馆 面包店 诊所 学校 剧院 农场 车库 画室 酒店") {
		for _, thing := range strings.Fields("大门 打印机 简报 审计 展台 档案 警报 问卷 讲座 抽奖 账本 货车 冰箱 相机") {
			for _, fact := range []string{"在周一", "在杭州", "在三楼", "花费三千五", "归张磊管", "保留30天", "用的是Kafka", "还没准备好", "是绿色的"} {
				fmt.Fprintf(&diary, "%s的%s%s。\n\n", owner, thing, fact)
			}
		}
	}
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "diary"), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "diary", "2026-01-05.md"), []byte(diary.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	m, err := memfs.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { m.Close() })
	if _, err := m.Consolidate(t.Context(), memfs.ConsolidateOptions{}); err != nil {
		t.Fatal(err)
	}
	return m
}

// The comparison indexes words in many ways, and no pair of texts may take it out of range.
func FuzzCompare(f *testing.F) {
	for _, story := range append(corrections, lookalikes...) {
		earlier, later, _ := strings.Cut(story, " >")
		f.Add(earlier, strings.TrimLeft(later, "> "), strings.HasPrefix(later, ">"))
	}
	f.Fuzz(func(_ *testing.T, earlier, later string, adjacent bool) {
		relationOf(earlier, later, adjacent)
		consolidate.FrameOf(&archive.Record{Fact: earlier})
	})
}

func BenchmarkCompare(b *testing.B) {
	for b.Loop() {
		relationOf("The request timeout is 30 seconds.", "We raised the request timeout to 2 minutes.", false)
		relationOf("支付模块的负责人是张磊。", "支付模块的负责人换人了，现在是陈静。", false)
	}
}

func relationOf(earlier, later string, adjacent bool) change.Relation {
	relation, _ := change.Shipped.Decide(new(change.Compare(change.Of(earlier, ""), change.Of(later, ""), adjacent)))
	return relation
}
