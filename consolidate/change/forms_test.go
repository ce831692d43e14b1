package change

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// A purge passes over whatever MayBeIn rules out.
func TestFormsAreFoundWhereverReadFindsThem(t *testing.T) {
	pieces := strings.Fields("went Go's berries 1,200 3.5 x86 C++ Ｐｏｒｔ 星期天 礼拜三 周三 第三 四千八 資料庫 数据库 会议 the , ， - / 12ab café")
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var said strings.Builder
		for range 6 {
			said.WriteString(pieces[random.IntN(len(pieces))] + []string{"", " ", " "}[random.IntN(3)])
		}
		for _, word := range Read(said.String()).Words {
			var forms Forms
			forms.Add(said.String(), func(w Word) bool { return w == word })
			if !forms.MayBeIn(said.String()) || forms.MayBeIn("unrelated 无关") {
				t.Fatalf("%q in %q", word.Form, said.String())
			}
		}
	}
}
