package archive

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"memfs/internal/dates"
)

// ErrNotUTF8 reports a diary in a legacy encoding, which an appended entry would spoil.
var ErrNotUTF8 = errors.New("it is not UTF-8")

// AppendDiary adds an entry under a heading for now, in the style, line ends and encoding that the file has.
// With no entry it only makes sure of the heading. No existing byte changes.
func (w Writer) AppendDiary(name, entry string, now time.Time) error {
	// An editor may replace the file at the same moment, taking the entry with the old one. Then it is written again.
	for range 5 {
		end, err := w.diaryEnd(name)
		if err != nil {
			return err
		}
		addition := diaryAddition(end, entry, now)
		if addition == "" {
			return nil
		}
		if err := w.Append(name, func([]byte) []byte { return w.encodeLike(name, addition) }); err != nil {
			return err
		}
		time.Sleep(10 * time.Millisecond)
		if end, _ = w.diaryEnd(name); strings.Contains(end, strings.TrimSpace(addition)) {
			return nil
		}
	}
	return errors.New("another program keeps replacing " + name)
}

// enough is how much of the end of a diary tells its style.
const enough = 1 << 20

// diaryEnd returns that much.
func (w Writer) diaryEnd(name string) (string, error) {
	target, err := w.Resolve(name)
	if err != nil {
		return "", err
	}
	info, _ := os.Stat(target)
	if info == nil {
		return "", nil // Append makes the file, or says why it cannot
	}
	src, err := w.open(name)
	if err != nil {
		return "", err
	}
	defer src.Close()
	data, err := io.ReadAll(io.NewSectionReader(src, max(0, min(info.Size(), src.Size())-enough), 2*enough))
	if valid := bytes.ToValidUTF8(data, nil); !utf8.Valid(data) && len(valid)*10 < len(data)*9 {
		return "", ErrNotUTF8
	}
	return string(data), err
}

func (w Writer) encodeLike(name, s string) []byte {
	var mark [2]byte
	if file, err := os.Open(w.Abs(name)); err == nil {
		_, _ = file.Read(mark[:]) // an empty file has no mark
		file.Close()
	}
	order, isUTF16 := map[[2]byte]unicode.Endianness{{0xFF, 0xFE}: unicode.LittleEndian, {0xFE, 0xFF}: unicode.BigEndian}[mark]
	if isUTF16 {
		s, _ = unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().String(s) // every valid string has an encoding
	}
	return []byte(s)
}

func diaryAddition(end, entry string, now time.Time) string {
	eol, whole := "\n", len(end) < enough
	if strings.Contains(end, "\r\n") {
		eol = "\r\n"
	}
	last, open := lastDated(end)
	addition := ""
	if heading := headingLike(last, now); !open || last.title.Stamp.Day != dates.DayOf(now) || last.title.Stamp.Clock != 0 && entry != "" {
		addition = heading + "\n\n"
	}
	if fence := openFence(entry); fence != "" { // it would swallow every later entry
		entry += "\n" + fence
	}
	if entry != "" {
		addition += entry + "\n"
	}
	if addition == "" {
		return ""
	}
	end = tidy(end)
	// Where only the end of a long diary was read, a fence that opens cannot be told from one that closes.
	if fence := openFence(end); fence != "" && whole { // it would swallow this entry
		addition = fence + "\n\n" + addition
	}
	if end != "" {
		addition = strings.Repeat("\n", 2-min(2, len(end)-len(strings.TrimRight(end, "\n")))) + addition
	}
	return strings.ReplaceAll(tidy(addition), "\n", eol)
}

// openFence returns what closes the code block that a text ends in, or "".
func openFence(s string) (fence string) {
	for line := range strings.Lines(s) {
		fence = fenceAfter(fence, []byte(strings.TrimSpace(line)))
	}
	return strings.TrimSpace(fence)
}

type datedHeading struct {
	line  string
	title dates.Title
}

// lastDated returns the last dated heading, and whether the file ends directly under it.
func lastDated(end string) (last datedHeading, open bool) {
	previous, within := "", dates.Day(0)
	for line := range strings.Lines(end) {
		if line = strings.TrimRight(line, "\r\n "); headingLevel([]byte(line), []byte(previous)) > 0 {
			title := dates.ReadTitle(line, cmp.Or(within, dates.DayOf(time.Now())))
			if within, open = title.Within, title.Stamp.Day != 0; open {
				last = datedHeading{line, title}
			}
		}
		previous = line
	}
	return last, open
}

// headingLike writes a heading for now in the manner of an earlier one: its marks, spelling of the date, weekday, time and number.
func headingLike(earlier datedHeading, now time.Time) string {
	line := earlier.line
	year, month, day := earlier.title.Stamp.Day.Split()
	then := time.Date(year, time.Month(month), day, 0, 0, max(int(earlier.title.Stamp.Clock)-1, 0), 0, time.UTC)
	var swaps []string
	swap := func(layouts ...string) bool {
		for _, layout := range layouts {
			if strings.Contains(line, spell(then, layout)) {
				swaps = append(swaps, spell(then, layout), spell(now, layout))
				return true
			}
		}
		return false
	}
	// A year is always written, or the entry would be dated by the headings above it. Day and month never go ambiguous.
	if !swap("2006-01-02", "2006/01/02", "2006.01.02", "2006年1月2日", "2006年01月02日", "2006-1-2", "2006/1/2", "2006.1.2", "02.01.2006", "2.1.2006",
		"January 2, 2006", "January 2 2006", "Jan 2, 2006", "2 January 2006", "2 Jan 2006", "20060102") {
		marks := line[:len(line)-len(strings.TrimLeft(line, "#"))]
		return cmp.Or(marks, "##") + " " + now.Format(time.DateOnly)
	}
	swap("Monday", "Mon", "星期", "周")
	if earlier.title.Stamp.Clock != 0 {
		swap("15:04:05", "3:04 PM", "3:04 pm", "15:04")
	}
	if number := regexp.MustCompile(`#(\d+)\b`).FindStringSubmatch(line); number != nil { // dsh-memory-core's "### #2 ｜ date ｜ time ｜ full"
		count, _ := strconv.Atoi(number[1])
		line = regexp.MustCompile(`【[^】]*】\s*[｜|]\s*`).ReplaceAllString(line, "")
		return strings.NewReplacer(append(swaps, number[0], "#"+strconv.Itoa(count+1))...).Replace(line)
	}
	if earlier.title.OnlyDate() {
		return strings.NewReplacer(swaps...).Replace(line)
	}
	// The earlier heading has a title of its own, which is left out.
	heading := line[:len(line)-len(strings.TrimLeft(line, "#"))]
	for i := 1; i < len(swaps); i += 2 {
		heading += " " + swaps[i]
	}
	return heading
}

func spell(t time.Time, layout string) string {
	if layout == "星期" || layout == "周" {
		return layout + string([]rune("日一二三四五六")[t.Weekday()])
	}
	return t.Format(layout)
}
