"""Measures the way that memfs's peers recall: BM25 fused with a multilingual sentence encoder.

    python eval/meaning/peers.py DATA

Each prompt gets its best three passages if the best is above a threshold. That is set afterwards, for each set,
so that the baseline is as silent as memfs aims to be.
"""

from __future__ import annotations

import json
import math
import random
import re
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from corpus import is_chinese
from teachers import MULTILINGUAL, Teacher

FILLERS, SHOWN, LONGEST = 200, 3, 600
# The shares of a person's own requests that need nothing, and of off-topic prompts, that must get nothing.
QUIET, OFF_TOPIC = 0.85, 0.97
WORDS_SHARE = 0.3

Row = dict[str, Any]


@dataclass
class Memory:
    passages: list[str]
    questions: list[Row]


def read_rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line.strip()]


def off_topic(data: Path, like: str, count: int) -> list[str]:
    prompts = read_rows(data / "offtopic" / ("zh.jsonl" if is_chinese(like) else "en.jsonl"))
    return [row["text"][:LONGEST] for row in random.Random(like).sample(prompts, count)]


def with_off_topic(data: Path, passages: list[str], questions: list[Row], fillers: int) -> Memory:
    others = off_topic(data, questions[0]["ask"], fillers + 60)
    return Memory(passages + others[:fillers], questions + [{"ask": text, "kind": "off-topic"} for text in others[fillers:]])


def story(data: Path, path: Path) -> Memory:
    steps = read_rows(path)
    said = [step[key] for step in steps for key in ("say", "reply") if step.get(key)]
    return with_off_topic(data, said, [step for step in steps if "ask" in step], FILLERS)


def vault(data: Path, folder: Path) -> Memory:
    passages = []
    for path in sorted((folder / "folder").rglob("*.md")):
        blocks = re.split(r"\n\s*\n|\n(?=\s*- )", path.read_text("utf-8", errors="replace"))
        passages += [f"{path.stem} {block.strip()[:LONGEST]}" for block in blocks if len(block.strip()) > 15]
    questions = [row | {"ask": row["question"]} for row in read_rows(folder / "questions.jsonl")]
    return with_off_topic(data, passages, questions, 0)


def terms(text: str) -> list[str]:
    pairs = [run[i : i + 2] for run in re.findall("[\u3400-\u9fff]+", text) for i in range(len(run) - 1)]
    return [word[:6] for word in re.findall("[a-z0-9]+", text.lower())] + pairs


def bm25(passages: list[str], prompts: list[str]) -> torch.Tensor:
    counts = [Counter(terms(passage)) for passage in passages]
    average = sum(count.total() for count in counts) / len(counts)
    postings: dict[str, dict[int, float]] = defaultdict(dict)
    for at, count in enumerate(counts):
        for term, times in count.items():
            postings[term][at] = times * 2.2 / (times + 1.2 * (0.25 + 0.75 * count.total() / average))
    scores = torch.zeros(len(prompts), len(passages))
    for row, prompt in zip(scores, prompts, strict=True):
        for gains in (postings[term] for term in set(terms(prompt)) if term in postings):
            idf = math.log(1 + (len(passages) - len(gains) + 0.5) / (len(gains) + 0.5))
            row[list(gains)] += idf * torch.tensor(list(gains.values()))
    return scores


def holds(text: str, part: str) -> bool:
    return "".join(part.casefold().split()) in "".join(text.casefold().split())


def measure(encoder: Teacher, memories: list[Memory]) -> dict[str, float]:
    """Returns the share of each kind of question that is answered."""
    results: dict[str, list[tuple[float, bool]]] = defaultdict(list)
    for memory in memories:
        prompts = [question["ask"] for question in memory.questions]
        words = bm25(memory.passages, prompts)
        scores = encoder.encode(prompts) @ encoder.encode(memory.passages).T
        scores += WORDS_SHARE * words / (words.amax(1, keepdim=True) + 10)
        for question, row in zip(memory.questions, scores, strict=True):
            given = "\n".join(memory.passages[at] for at in row.topk(SHOWN).indices)
            results[question["kind"]].append((float(row.max()), all(holds(given, part) for part in question.get("needs") or [])))
    unwanted = sorted(score for score, _ in results.get("quiet") or results["off-topic"])
    threshold = unwanted[int(len(unwanted) * (QUIET if "quiet" in results else OFF_TOPIC))]
    return {
        kind: sum(right and score > threshold for score, right in results[kind]) / len(results[kind])
        for kind in ("direct", "reworded", "task")
        if kind in results
    }


def main() -> None:
    data, encoder = Path(sys.argv[1]), Teacher(*MULTILINGUAL)
    sets = {name: [story(data, path) for path in sorted(data.glob(f"stories/{name}/*.jsonl"))] for name in ("everyday", "prefeval")}
    sets["notes"] = [vault(data, path.parent) for path in sorted(data.glob("notes/*/questions.jsonl"))]
    for name, memories in sets.items():
        print(f"{name}:", ", ".join(f"{kind} {share:.2f}" for kind, share in measure(encoder, memories).items()), flush=True)


if __name__ == "__main__":
    main()
