"""Reads the upstream formats and writes JSONL."""

import csv
import gzip
import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Row = dict[str, Any]


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def read_jsonl(path: Path) -> list[Row]:
    data = path.read_bytes()
    if path.suffix == ".gz":
        data = gzip.decompress(data)
    # Split as bytes: str.splitlines would also cut at separators that JSON allows inside a string.
    return [json.loads(line) for line in data.splitlines() if line.strip()]


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def find(folder: Path, pattern: str) -> list[Path]:
    """Finding nothing is an error, or a moved folder would give an empty set unnoticed."""
    paths = sorted(folder.glob(pattern), key=Path.as_posix)
    if not paths:
        raise FileNotFoundError(f"nothing matches {folder / pattern}")
    return paths


def write_jsonl(path: Path, rows: Iterable[Row]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for row in rows:
            file.write(json.dumps(row, ensure_ascii=False) + "\n")


def shuffled(keys: Iterable[str]) -> list[str]:
    """Orders by hash, since the random module does not promise the same sample in every Python."""
    return sorted(keys, key=lambda key: hashlib.sha256(key.encode()).digest())
