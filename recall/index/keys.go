package index

import (
	"cmp"
	"errors"
	"slices"

	"memfs/archive"
	"memfs/internal/text"
)

// Keyed returns the passages that carry a key, in the order of their paths and lines. If there are more than
// limit, it returns the last ones, which in dated logs are the latest. A limit of 0 means all.
func (ix *Index) Keyed(key text.Term, limit int) ([]archive.Passage, error) {
	numbers, err := ix.Numbers(limit, key)
	passages := make([]archive.Passage, 0, len(numbers))
	for i := 0; i < len(numbers) && err == nil; i++ {
		passages, err = ix.appendPassage(passages, numbers[i])
	}
	return passages, err
}

// Numbers is Keyed for the numbers of the passages that carry any of some keys.
func (ix *Index) Numbers(limit int, keys ...text.Term) (numbers []int, err error) {
	var postings []Posting
	for _, key := range keys {
		found, findErr := ix.Find(key)
		postings, err = append(postings, found...), cmp.Or(err, findErr)
	}
	if len(keys) > 1 {
		slices.Sort(postings)
	}
	// Within a chunk they are in order already.
	type run struct {
		order    uint64
		postings []Posting
	}
	var runs []run
	for rest := postings; len(rest) > 0; {
		chunk := ix.Range(ix.chunkNumber(rest[0].Doc()))
		count, _ := slices.BinarySearch(rest, Posting(chunk.End<<countBits))
		runs, rest = append(runs, run{chunk.Order, rest[:count]}), rest[count:]
	}
	slices.SortFunc(runs, func(a, b run) int { return cmp.Compare(a.order, b.order) })
	numbers = make([]int, 0, len(postings))
	for _, next := range runs {
		for _, p := range next.postings {
			numbers = append(numbers, p.Doc())
		}
	}
	if limit > 0 {
		numbers = numbers[max(0, len(numbers)-limit):]
	}
	return numbers, err
}

// A Numbered is a Doc with its passage's number.
type Numbered struct {
	Number int
	Doc
}

// EachDoc visits what the index knows of the same passages as Keyed, without reading any text.
func (ix *Index) EachDoc(key text.Term, limit int, visit func(number int, d *Doc)) error {
	numbers, err := ix.Numbers(limit, key)
	var chunk Range
	var docs []Doc
	for _, number := range numbers {
		if number < chunk.Start || number >= chunk.End {
			at := ix.chunkNumber(number)
			if docs, err = ix.Docs(at); err != nil {
				break
			}
			chunk = ix.Range(at)
		}
		visit(number, &docs[number-chunk.Start])
	}
	return err
}

// EachKeyed visits the passages that carry a key, in no order and without holding them all.
func (ix *Index) EachKeyed(key text.Term, visit func(*archive.Passage)) error {
	postings, err := ix.Find(key)
	var one []archive.Passage
	for i := 0; i < len(postings) && err == nil; i++ {
		if one, err = ix.appendPassage(one[:0], postings[i].Doc()); len(one) == 1 {
			visit(&one[0])
		}
	}
	return err
}

// appendPassage leaves out one that has moved, which Moved then reports.
func (ix *Index) appendPassage(passages []archive.Passage, number int) ([]archive.Passage, error) {
	doc, err := ix.Doc(number)
	if err != nil {
		return nil, err
	}
	p, err := ix.Read(number, doc)
	if errors.Is(err, archive.ErrMoved) {
		return passages, nil
	}
	return append(passages, p), err
}

// WithSum returns the passages whose sum is accepted. It reads every Doc, so it is not for a prompt's path.
func (ix *Index) WithSum(accept func(sum uint64) bool) (passages []archive.Passage, err error) {
	for chunk := range ix.chunks {
		docs, err := ix.Docs(chunk)
		for i := 0; i < len(docs) && err == nil; i++ {
			if accept(docs[i].Sum) {
				passages, err = ix.appendPassage(passages, ix.Range(chunk).Start+i)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return passages, nil
}
