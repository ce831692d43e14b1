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
	// cut is why it was left out, if it was.
	cut string
}

// isAmong reports whether the offer's passage, or the one record that it consists of, is among some ids.
func (o offer) isAmong(shown []string) bool {
	isOneRecord := len(o.ids) == 2 && len(archive.Sentences(o.Text)) == 1
	return slices.Contains(shown, o.ids[0]) || isOneRecord && slices.Contains(shown, o.ids[1])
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
	return append(offers, offerOf(rest, label))
}

func offerOf(hit recall.Hit, label string) offer {
	item := protocol.Item{ID: hit.ShownID(), Text: hit.Text, Conflicts: hit.Conflicts, Meant: hit.Meant, Ended: hit.Ended, Follows: hit.Follows}
	o := offer{Item: item, passage: &hit.Passage, ids: []string{hit.ID}}
	for _, r := range hit.Records {
		o.ids = append(o.ids, r.ID)
		o.Conditions = append(o.Conditions, r.Conditions...)
		o.Verify = r.Type == consolidate.CurrentState
		if r.Type != archive.Fact && label == "" {
			label = r.Type
		}
	}
	if hit.Probability != nil {
		label = strings.TrimSpace(fmt.Sprintf("%s p=%.2f", label, *hit.Probability))
	}
	speaker := hit.Speaker
	if hit.Passage.BodyStart > 0 && strings.HasPrefix(hit.Passage.Text, hit.Text) { // the text names it
		speaker = ""
	}
	o.About = []string{label, hit.Passage.Time.Day.String(), speaker, fmt.Sprintf("%s:%d", hit.Path, hit.Line)}
	return o
}
