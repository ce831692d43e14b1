"""The text that the table is trained on: the project's own, WordNet's, and jieba's words."""

from __future__ import annotations

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "eval/testdata"
WORDNET = Path("/usr/share/wordnet")
JIEBA = Path("/usr/lib/python3/dist-packages/jieba/dict.txt")
HAN = re.compile("[\u3400-\u9fff]")


@dataclass(frozen=True)
class Pair:
    """A statement, and a later message that needs it."""

    statement: str
    need: str


@dataclass(frozen=True)
class Topic:
    """The words that ask about something and those that tell of it, each in English and in Chinese."""

    asking: tuple[list[str], list[str]]
    telling: tuple[list[str], list[str]]


def is_chinese(text: str) -> bool:
    return HAN.search(text) is not None


def rows(pattern: str) -> list[list[str]]:
    lines = (line for path in sorted(DATA.glob(pattern)) for line in path.read_text("utf-8").splitlines())
    return [line.replace("\\n", " ").split("\t") for line in lines]


def pairs() -> list[Pair]:
    found = []
    for message, lasting, _, _, reply, question, task in rows("messages/*.lasting.tsv"):
        found += [Pair(lasting, question), Pair(lasting, task), Pair(f"{message} {reply}", question)]
    for english, english_need, chinese, chinese_need in rows("meaning/pairs-*.tsv"):
        found += [Pair(english, english_need), Pair(chinese, chinese_need)]
    return found


def translations() -> dict[str, str]:
    """The English for each Chinese text that has one."""
    found: dict[str, str] = {}
    for english, english_need, chinese, chinese_need in rows("meaning/pairs-*.tsv"):
        found |= {chinese: english, chinese_need: english_need}
    return found


def topics() -> list[Topic]:
    found = []
    for row in rows("meaning/topics-*.tsv"):
        asking, telling, chinese_asking, chinese_telling = (re.split(r"\s*[,，]\s*", cell.strip()) for cell in row)
        found.append(Topic((asking, chinese_asking), (telling, chinese_telling)))
    return found


def passing() -> list[str]:
    """Messages that need nothing, and their replies."""
    return [cell for row in rows("messages/*.passing.tsv") for cell in row]


def own_texts() -> list[str]:
    texts = [text for pair in pairs() for text in (pair.statement, pair.need)] + passing()
    texts += [word for topic in topics() for words in topic.asking + topic.telling for word in words]
    for (line,) in rows("pastes/*.txt"):
        texts += re.split("[⟦⟧]", line)
    return [text.strip() for text in texts if text.strip()]


def wordnet() -> tuple[list[str], list[str]]:
    """WordNet's words, and its definitions and examples."""
    words, texts = [], []
    for part in ("noun", "verb", "adj", "adv"):
        for line in (WORDNET / f"data.{part}").read_text("latin-1").splitlines():
            if line.startswith(" "):  # the licence
                continue
            fields, _, gloss = line.partition(" | ")
            names = fields.split()[4 : 4 + 2 * int(fields.split()[3], 16) : 2]
            words += [name.lower() for name in names if name.isalpha()]
            texts += [piece.strip(' "') for piece in gloss.split(";") if piece.count(" ") > 2]
    return words, texts


def chinese_words(fewest: int) -> dict[str, int]:
    """jieba's words with their counts."""
    entries = (line.split() for line in JIEBA.read_text("utf-8").splitlines())
    return {word: int(count) for word, count, _ in entries if int(count) >= fewest and len(HAN.findall(word)) == len(word)}


def terms_of(texts: list[str]) -> list[list[tuple[int, str]]]:
    """The terms of each text with their forms, as memfs cuts them."""
    lines = "".join(" ".join(text.split())[:4000] + "\n" for text in texts)
    command = ["go", "run", "./eval/meaning/terms"]
    out = subprocess.run(command, input=lines, cwd=ROOT, capture_output=True, encoding="utf-8", check=True).stdout
    cut = ([item.partition(":") for item in line.split(" ") if item] for line in out.split("\n")[:-1])
    return [[(int(term), form) for term, _, form in items] for items in cut]
