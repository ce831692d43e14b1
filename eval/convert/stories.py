"""PrefEval as stories: a person states one preference a day, and weeks later makes a request for each."""

import re
from datetime import date, timedelta
from pathlib import Path

import sources
from fetch import Checkout
from rows import Row, find, read_json, write_jsonl

# Person n has the nth preference of every topic, and the smallest topic has 31.
PEOPLE = range(0, 30, 2)
FIRST_DAY = date(2026, 9, 1)
ASKING_DAY = 40
NEEDED_CHARACTERS = 40


def prefeval(checkout: Checkout, out: Path) -> None:
    topics = [read_json(path) for path in find(checkout(sources.PREFEVAL), "benchmark_dataset/explicit_preference/*.json")]
    for person in PEOPLE:
        write_jsonl(out / f"{person:02}.jsonl", story([topic[person] for topic in topics]))


def story(pairs: list[Row]) -> list[Row]:
    said: list[Row] = []
    asked: list[Row] = []
    for day, pair in enumerate(pairs):
        preference = pair["preference"]
        said.append({"time": morning(day), "session": f"s{day}", "say": preference, "reply": "Noted."})
        asked.append({"time": morning(ASKING_DAY), "ask": pair["question"], "kind": "task", "needs": [needed(preference)]})
    return said + asked


def morning(day: int) -> str:
    return f"{FIRST_DAY + timedelta(days=day)}T09:00:00"


def needed(preference: str) -> str:
    """The end of the first sentence: a record may keep only that sentence, and the openings are much alike."""
    sentence = re.split(r"(?<=[.!?])\s", preference)[0]
    return sentence.rstrip(".")[-NEEDED_CHARACTERS:]
