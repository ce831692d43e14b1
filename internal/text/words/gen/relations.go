package main

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"memfs/internal/text"
)

// A synset is one meaning in WordNet: its words, and its links to others by WordNet's symbols.
type synset struct {
	words []string
	links map[string][]string
}

type wordNet struct {
	synsets map[string]synset
	// senses lists a word's meanings for each part of speech, the commonest first.
	senses map[string][][]string
	rarity map[string]int
}

func readWordNet(rarity map[string]int) wordNet {
	net := wordNet{map[string]synset{}, map[string][][]string{}, rarity}
	for file, part := range map[string]string{"noun": "n", "verb": "v", "adj": "a"} {
		for _, row := range rows("/usr/share/wordnet/data." + file) {
			if len(row) < 6 || len(row[0]) != len("00001740") { // the licence
				continue
			}
			count, _ := strconv.ParseInt(row[3], 16, 0)
			s, rest := synset{links: map[string][]string{}}, row[4+2*count:]
			for i := range count {
				word, _, _ := strings.Cut(row[4+2*i], "(")
				s.words = append(s.words, strings.ToLower(word))
			}
			links, _ := strconv.Atoi(rest[0])
			for link := range slices.Chunk(rest[1:1+4*links], 4) {
				s.links[link[0]] = append(s.links[link[0]], strings.Replace(link[2], "s", "a", 1)+link[1])
			}
			net.synsets[part+row[0]] = s
		}
		for _, row := range rows("/usr/share/wordnet/index." + file) {
			if count, err := strconv.Atoi(append(row, "", "", "")[2]); err == nil && row[1] == part {
				var ids []string
				for _, offset := range row[len(row)-count:] {
					ids = append(ids, part+offset)
				}
				net.senses[row[0]] = append(net.senses[row[0]], ids)
			}
		}
	}
	return net
}

// stemsOf returns the words of a meaning for which it is among their commonest senses, so that no rare use makes a relation.
func (net wordNet) stemsOf(id string, among int) (stems []string) {
	for _, word := range net.synsets[id].words {
		usual := slices.ContainsFunc(net.senses[word], func(ids []string) bool { return slices.Contains(ids[:min(among, len(ids))], id) })
		if usual && len(word) > 2 && isPlainWord(word) && !text.IsStopWord(word) {
			stems = append(stems, text.Stem(word))
		}
	}
	return stems
}

func (net wordNet) kindsOf(id string, depth int) (stems []string) {
	for _, kind := range net.synsets[id].links["~"] {
		if stems = append(stems, net.stemsOf(kind, 1)...); depth > 1 {
			stems = append(stems, net.kindsOf(kind, depth-1)...)
		}
	}
	return stems
}

func relations(rarity map[string]int) (lines []string) {
	const mostSynonyms, mostRelated = 4, 40
	net := readWordNet(rarity)
	synonyms, related := map[string][]string{}, map[string][]string{}
	for word, parts := range net.senses {
		stem := text.Stem(word)
		if _, common := rarity[stem]; !common || !isPlainWord(word) {
			continue
		}
		for _, ids := range parts {
			synonyms[stem] = append(synonyms[stem], net.stemsOf(ids[0], 1)...)
			for _, id := range ids[:min(2, len(ids))] {
				related[stem] = append(related[stem], net.stemsOf(id, 3)...)
				for _, near := range slices.Concat(net.synsets[id].links["+"], net.synsets[id].links["@"], net.synsets[id].links["&"]) {
					related[stem] = append(related[stem], net.stemsOf(near, 1)...)
				}
				related[stem] = append(related[stem], net.kindsOf(id, 3)...)
			}
		}
	}
	for stem := range related {
		same := commonest(synonyms[stem], rarity, mostSynonyms, stem)
		if others := commonest(related[stem], rarity, mostRelated, append(same, stem)...); len(same)+len(others) > 0 {
			lines = append(lines, stem+"\t"+strings.Join(same, " ")+"|"+strings.Join(others, " "))
		}
	}
	return lines
}

// commonest returns up to limit of the words that the usage table lists, but for those so common that they relate to anything.
func commonest(all []string, rarity map[string]int, limit int, except ...string) []string {
	const commonestKept = 10
	all = slices.DeleteFunc(slices.Clone(all), func(w string) bool { return rarity[w] < commonestKept || slices.Contains(except, w) })
	slices.SortFunc(all, func(a, b string) int { return cmp.Or(rarity[a]-rarity[b], cmp.Compare(a, b)) })
	all = slices.Compact(all)
	return all[:min(limit, len(all))]
}

func isPlainWord(word string) bool { return strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == "" }
