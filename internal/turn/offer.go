package turn

import (
	"fmt"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/protocol"
	"memfs/recall"
)

// An offer is an item for the block.
type offer struct {
	protocol.Item
	passage *archive.Passage
	// ids are those under which it counts as shown: its passage's, and then its records'.
	ids     []string
	sources []consolidate.Known
	// isItsRecords is set if it tells nothing besides.
	isItsRecords bool
	// cut is why it was left out, if it was.
	cut string
	// why is its reason, and matched are its words that the prompt has too.
	why     string
	matched []string
}

// The reasons for an offer.
const (
	AsAnswer = "answer"
	// AsLater is that of a later statement on the subject of an answer.
	AsLater = "later"
	// AsChanging is that of a record which the prompt may change.
	AsChanging = "changing"
	AsLesson   = "lesson"
	AsPinned   = "pinned"
)

func because(why string, offers []offer) []offer {
	for i := range offers {
		offers[i].why = why
	}
	return offers
}

// isAmong reports whether some ids have the offer's passage, or all the records that it consists of.
func (o offer) isAmong(shown []string) bool {
	has := func(id string) bool { return slices.Contains(shown, id) }
	return has(o.ids[0]) || o.isItsRecords && !slices.ContainsFunc(o.ids[1:], func(id string) bool { return !has(id) })
}

// ItemsOf returns a hit as a model is shown it.
func ItemsOf(hit recall.Hit) (items []protocol.Item) {
	for _, o := range offersOf(hit, "") {
		items = append(items, o.Item)
	}
	return items
}

// offersOf sets each accepted proposal of a reply apart, so that the rest does not pass for a decision too.
func offersOf(hit recall.Hit, label string) (offers []offer) {
	rest := hit
	rest.Records = nil
	for _, r := range hit.Records {
		accepted := hit.Passage.Role == archive.Assistant && r.Type == archive.Decision && r.Quote != hit.Text
		if !accepted {
			rest.Records = append(rest.Records, r)
			continue
		}
		part := hit
		part.ID, part.Text, part.Records = r.ID, r.Quote, []*archive.Record{r}
		offers = append(offers, offerOf(part, label))
		rest.Text = strings.TrimSpace(strings.Replace(rest.Text, r.Quote, "…", 1))
	}
	offers = append(offers, offerOf(rest, label))
	offers[len(offers)-1].matched = hit.Matched()
	return offers
}

func offerOf(hit recall.Hit, label string) offer {
	item := protocol.Item{ID: hit.ShownID(), Text: hit.Text, Conflicts: hit.Conflicts, Meant: hit.Meant, Ended: hit.Ended, Follows: hit.Follows}
	item.More, item.Verify = hit.More, hit.Aged
	if hit.Under != "" {
		item.Text = hit.Under + "\n" + hit.Text
	}
	o := offer{Item: item, passage: &hit.Passage, ids: []string{hit.ID}, why: AsAnswer}
	if hit.Follows != "" {
		o.why = AsLater
	}
	for _, r := range hit.Records {
		o.ids = append(o.ids, r.ID)
		o.Conditions = append(o.Conditions, r.Conditions...)
		o.Verify = o.Verify || r.Type == consolidate.CurrentState
		if r.Type != archive.Fact && label == "" {
			label = r.Type
		}
	}
	o.isItsRecords = len(hit.Records) > 0 && !slices.ContainsFunc(archive.SentenceTexts(hit.Text), func(sentence string) bool {
		isRecord := slices.ContainsFunc(hit.Records, func(r *archive.Record) bool { return strings.Contains(sentence, r.Quote) })
		return !isRecord && !consolidate.GistOf(sentence).Asks
	})
	if hit.Probability != nil {
		label = strings.TrimSpace(fmt.Sprintf("%s p=%.2f", label, *hit.Probability))
	}
	speaker := hit.Speaker
	if slices.ContainsFunc(hit.Records, func(r *archive.Record) bool { return r.Wording != "" }) {
		speaker = "assistant"
	}
	if hit.Passage.BodyStart > 0 && strings.HasPrefix(hit.Passage.Text, hit.Text) { // the text names it
		speaker = ""
	}
	o.About = []string{label, hit.Passage.Time.Day.String(), speaker, fmt.Sprintf("%s:%d", hit.Path, hit.Line)}
	return o
}
