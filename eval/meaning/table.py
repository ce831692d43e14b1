"""Trains the table of word vectors and writes it into internal/meaning.

It is first distilled: the sum of a text's vectors should point where the teacher puts that text. It is then trained
on the project's pairs and topics, so that a need points at its statement.
"""

from __future__ import annotations

import random
from collections import Counter
from dataclasses import dataclass

import corpus
import packing
import torch
from teachers import ENGLISH, MULTILINGUAL, Teacher
from torch.nn import functional

DIMENSIONS = 128
BATCH = 1024
FEWEST_IN_JIEBA = 20
RAREST_ENGLISH = 2


@dataclass
class Lessons:
    """Texts, with the row of each of their terms and the teacher's vector."""

    terms: list[int]
    forms: list[str]
    bags: dict[str, list[int]]
    texts: list[str]
    targets: torch.Tensor
    weights: torch.Tensor


def chinese_targets(english: Teacher, chinese: list[str], bridge: list[str]) -> torch.Tensor:
    """Only the weaker teacher reads Chinese. A linear map takes its vectors to where the English one would put them."""
    multilingual, translations = Teacher(*MULTILINGUAL), corpus.translations()
    given = multilingual.encode(bridge + list(translations) * 3)
    wanted = english.encode(bridge + list(translations.values()) * 3)
    ridge = given.T @ given + 2 * torch.eye(given.shape[1])
    mapped = multilingual.encode(chinese) @ torch.linalg.solve(ridge, given.T @ wanted)
    known = [i for i, text in enumerate(chinese) if text in translations]
    if known:
        mapped[known] = english.encode([translations[chinese[i]] for i in known])
    return mapped


def prepare() -> Lessons:
    teacher, own = Teacher(*ENGLISH), sorted(set(corpus.own_texts()))
    lemmas, glosses = corpus.wordnet()
    jieba = corpus.chinese_words(FEWEST_IN_JIEBA)
    own_english, own_chinese = [t for t in own if not corpus.is_chinese(t)], [t for t in own if corpus.is_chinese(t)]
    own_words = sorted({form for terms in corpus.terms_of(own) for _, form in terms if form.isascii()})
    words = list(dict.fromkeys(teacher.words() + own_words + lemmas))
    english, chinese = own_english + words + sorted(set(glosses)), own_chinese + list(jieba)
    bridge = own_english + teacher.words() + glosses[::4]
    targets = torch.cat([teacher.encode(english), chinese_targets(teacher, chinese, bridge)])

    # The project's own texts choose the directions that are kept.
    own_set = set(own)
    is_own = torch.tensor([text in own_set for text in english + chinese])
    sample = torch.cat([targets[is_own], targets[: len(english) : 8]])
    directions = torch.linalg.svd(sample - sample.mean(0), full_matrices=False).Vh[:DIMENSIONS]
    targets = functional.normalize((targets - sample.mean(0)) @ directions.T, dim=1)

    texts = english + chinese
    cut = corpus.terms_of(texts)
    counts: Counter[int] = Counter()
    forms: dict[int, str] = {}
    common = set(teacher.words())
    for text, terms, ours in zip(texts, cut, is_own.tolist(), strict=True):
        for term, form in terms:
            is_pair = corpus.is_chinese(form) and len(form) == 2
            # A pair of characters from two words says no more than they do, unless it is a common one.
            worth = jieba[text] / 20 if text in jieba else 0.4 if is_pair and len(text) > 4 else 3 if ours or text in common else 1
            if not any(c.isdigit() for c in form) or len(form) < 6:
                counts[term] += round(10 * worth * (3 if ours and not is_pair else 1))
                forms[term] = min(forms.get(term, form), form, key=len)
    kept = [term for term, count in counts.most_common() if count >= 10 * RAREST_ENGLISH][: packing.MOST_ROWS]
    row = {term: i for i, term in enumerate(kept)}
    bags = {text: [row[term] for term, _ in terms if term in row] for text, terms in zip(texts, cut, strict=True)}
    usable = [i for i, text in enumerate(texts) if bags[text]]
    weights = torch.where(is_own, 3.0, 1.0)
    return Lessons(kept, [forms[term] for term in kept], bags, [texts[i] for i in usable], targets[usable], weights[usable])


class Table(torch.nn.Module):
    """A text's vector is the sum of its terms'."""

    def __init__(self, rows: int, dimensions: int) -> None:
        super().__init__()
        self.vectors = torch.nn.EmbeddingBag(rows, dimensions, mode="sum", sparse=True)

    def forward(self, bags: list[list[int]]) -> torch.Tensor:
        offsets = torch.tensor([0] + [len(bag) for bag in bags[:-1]]).cumsum(0)
        return functional.normalize(self.vectors(torch.tensor([row for bag in bags for row in bag]), offsets), dim=1)


def agreement(table: Table, lessons: Lessons) -> torch.Tensor:
    """The mean cosine between the table and the teacher, on a batch of texts."""
    chosen = torch.multinomial(lessons.weights, BATCH, replacement=True)
    bags = [lessons.bags[lessons.texts[i]] for i in chosen.tolist()]
    vectors: torch.Tensor = table(bags)
    return (vectors * lessons.targets[chosen]).sum(1).mean()


def distil(lessons: Lessons, epochs: int = 14) -> Table:
    table = Table(len(lessons.terms), lessons.targets.shape[1])
    bags = [lessons.bags[text] for text in lessons.texts]
    # A term starts at the mean of its texts, the short ones above all, and the commoner the shorter.
    rows = torch.tensor([row for bag in bags for row in bag])
    owners = torch.repeat_interleave(torch.tensor([len(bag) for bag in bags]))
    shares = torch.tensor([len(bag) ** -2.0 for bag in bags])[owners]
    start = torch.sparse_coo_tensor(torch.stack([rows, owners]), shares, (len(lessons.terms), len(bags)), check_invariants=True) @ lessons.targets
    table.vectors.weight.data = functional.normalize(start, dim=1) / (1 + torch.bincount(rows, minlength=len(start)) / 2000)[:, None]
    optimiser = torch.optim.SparseAdam(table.parameters(), lr=1)
    steps = epochs * len(bags) // BATCH
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = 0.01 * (1 - step / steps)
        loss = -agreement(table, lessons)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    return table


def topic_pair(topic: corpus.Topic, bags: dict[str, list[int]], draw: random.Random) -> tuple[list[int], list[int]]:
    language = draw.randrange(2)
    other = 1 - language if draw.random() < 0.2 else language
    return bags.get(draw.choice(topic.telling[language]), []), bags.get(draw.choice(topic.asking[other]), [])


def train(table: Table, lessons: Lessons, steps: int = 2500) -> Table:
    """Each need should pick its own statement from those of the batch, while the rest stays near the teacher."""
    rate, sharpness, anchor, silence = 0.004, 7, 6, 0.3
    draw, bags, topics = random.Random(1), lessons.bags, corpus.topics()
    pairs = [(bags[p.statement.strip()], bags[p.need.strip()]) for p in corpus.pairs()]
    quiet = [bags[message.strip()] for message, _ in corpus.rows("messages/*.passing.tsv") if bags[message.strip()]]
    optimiser = torch.optim.SparseAdam(table.parameters(), lr=1)

    def thinned(bag: list[int]) -> list[int]:
        return [row for row in bag if draw.random() > 0.15] or bag

    for step in range(steps):
        optimiser.param_groups[0]["lr"] = rate * min(1, step / 50) * (1 - step / steps)
        batch = draw.sample(pairs, 384) + [topic_pair(topic, bags, draw) for topic in draw.sample(topics, 256)]
        told, needs = zip(*((thinned(s), thinned(n)) for s, n in batch if s and n), strict=True)
        statements = table(list(told))
        scores = sharpness * table(list(needs)) @ statements.T
        own = torch.arange(len(scores))
        loss = (functional.cross_entropy(scores, own) + functional.cross_entropy(scores.T, own)) / 2

        # So that a cosine can tell when to keep quiet, a message that needs nothing stays far from every statement.
        idle = sharpness * table([thinned(bag) for bag in draw.sample(quiet, 128)]) @ statements[:384].T
        loss += silence * functional.softplus(idle.logsumexp(1) - 0.62 * sharpness).mean()
        loss += silence * functional.softplus(0.4 * sharpness - scores.diag()).mean()

        loss -= anchor * agreement(table, lessons)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    return table


def main() -> None:
    torch.manual_seed(1)
    lessons = prepare()
    table = train(distil(lessons), lessons)
    (corpus.ROOT / "internal/meaning/table.bin").write_bytes(packing.pack(lessons.terms, lessons.forms, table.vectors.weight.data))


if __name__ == "__main__":
    main()
