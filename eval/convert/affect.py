"""Sentences with rated feeling: EmoBank and CPED."""

from pathlib import Path

import sources
from fetch import Checkout
from rows import Row, read_csv, shuffled, write_jsonl

CPED_SAMPLE = 8000


def emobank(checkout: Checkout, out: Path) -> None:
    sentences = read_csv(checkout(sources.EMOBANK) / "corpus/emobank.csv")
    write_jsonl(out, [emobank_row(sentence) for sentence in sentences if sentence["split"] != "test"])


def emobank_row(sentence: dict[str, str]) -> Row:
    # Ratings run from 1 to 5, with 3 as neutral.
    valence = round((float(sentence["V"]) - 3) / 2, 3)
    arousal = round((float(sentence["A"]) - 1) / 4, 3)
    return {"id": sentence["id"], "text": sentence["text"].strip(), "valence": valence, "arousal": arousal}


def cped(checkout: Checkout, out: Path, size: int = CPED_SAMPLE) -> None:
    folder = checkout(sources.CPED) / "data/CPED"
    lines = read_csv(folder / "valid_split.csv") + read_csv(folder / "test_split.csv")
    rows = {line["Utterance_ID"]: cped_row(line) for line in lines if line["Utterance"].strip()}
    drawn = shuffled(rows)[:size]
    write_jsonl(out, [rows[name] for name in sorted(drawn)])


def cped_row(line: dict[str, str]) -> Row:
    text = line["Utterance"].strip()
    return {"id": line["Utterance_ID"], "text": text, "sentiment": line["Sentiment"], "emotion": line["Emotion"]}
