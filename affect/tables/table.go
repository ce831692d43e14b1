// Package tables holds the word table that rates messages, and the lists that it is built from.
//
// words.txt is generated: edit the files under lists/, then refit (see memfs/eval/affect).
package tables

import (
	_ "embed"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Table has a sorted line "key<TAB>valence arousal roles" for each word or phrase, with the
// numbers in hundredths and trailing zeros left out. It is searched in place, because loading it
// would cost more than a whole prompt may.
type Table string

//go:embed words.txt
var words string

// Builtin returns the table that is shipped.
func Builtin() Table { return Table(words) }

// An Entry is what a word adds to a message's valence and arousal, and what else it does there.
type Entry struct {
	Valence, Arousal float64
	Roles            Role
}

// A Role is a set of things that a word does, apart from carrying feeling.
type Role uint32

// The roles, in the order of RoleNames.
const (
	Negator   Role = 1 << iota // turns the next few words round: not, 不
	Booster                    // strengthens the next word: very, 很
	Trailer                    // strengthens the word before: as hell, 死了
	Softener                   // weakens the next word: slightly, 有点
	Contrast                   // makes the rest of the sentence outweigh its start: but, 但是
	Aside                      // opens a clause that is supposed or conceded: if, 虽然
	You                        // addresses the listener
	Me                         // speaks of oneself
	This                       // points at what the listener just did
	Filler                     // leaves a bare verdict bare: wow, 啊
	Approval                   // is praise when aimed at the listener: brilliant, 厉害
	Praise                     // is praise anywhere: thanks, 谢谢
	Insult                     // is scolding when aimed at the listener: useless, 垃圾
	Scolding                   // is scolding anywhere: shut up, 闭嘴
	Affection                  // miss you, 抱抱
	Serious                    // asks for help or reports trouble: outage, 报错
	Casual                     // lol, 哈哈
	Technical                  // marks talk about computing: compiler, 进程
	Jargon                     // carries no feeling in such talk: kill, 致命
	Request                    // opens a task: explain, 翻译
)

// RoleNames gives the name that lists/roles.txt uses for each role.
const RoleNames = "negator booster trailer softener contrast aside you me this filler approval praise insult scolding " +
	"affection serious casual technical jargon request"

// Is reports whether the entry has any of the roles.
func (e Entry) Is(roles Role) bool { return e.Roles&roles != 0 }

// Find returns the entry for key, if there is one, and whether any longer key starts with it.
func (t Table) Find(key string) (entry Entry, found, longer bool) {
	all := string(t)
	low, high := 0, len(all) // both at line starts; every line before low sorts before key
	for low < high {
		start := low + strings.LastIndexByte(all[low:(low+high)/2], '\n') + 1
		line, _, _ := strings.Cut(all[start:], "\n")
		name, values, _ := strings.Cut(line, "\t")
		next := min(start+len(line)+1, len(all))
		switch {
		case name == key:
			return parseEntry(values), true, strings.HasPrefix(all[next:], key)
		case name < key:
			low = next
		default:
			high = start
		}
	}
	return Entry{}, false, strings.HasPrefix(all[low:], key)
}

func parseEntry(values string) Entry {
	var numbers [3]int
	for i := 0; values != "" && i < len(numbers); i++ {
		var field string
		field, values, _ = strings.Cut(values, " ")
		numbers[i], _ = strconv.Atoi(field) // only Build writes these
	}
	return Entry{float64(numbers[0]) / 100, float64(numbers[1]) / 100, Role(numbers[2])}
}

// Build returns the table of the given entries.
func Build(entries map[string]Entry) Table {
	var b strings.Builder
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		e := entries[key]
		values := fmt.Sprintf(" %d %d %d", int(math.Round(e.Valence*100)), int(math.Round(e.Arousal*100)), e.Roles)
		for strings.HasSuffix(values, " 0") {
			values = strings.TrimSuffix(values, " 0")
		}
		b.WriteString(key + strings.Replace(values, " ", "\t", 1) + "\n")
	}
	return Table(b.String())
}
