"""Lays the table out as internal/meaning/table.go reads it."""

from __future__ import annotations

import struct

import corpus
import torch
from torch.nn import functional

SLOTS = 1 << 18
TERM_BITS = 40
CHECK_BITS = 15
MOST_ROWS = (1 << (32 - CHECK_BITS)) - 1
NEAR_ROWS = 1 << 16
NEAR_IN_EACH_LANGUAGE = 3
LEAST_LIKENESS = 0.55


def pack(terms: list[int], forms: list[str], vectors: torch.Tensor) -> bytes:
    words = with_characters(forms, vectors)
    # The index keeps two bits of each dimension, so all should carry alike.
    rotation = torch.linalg.qr(torch.randn(words.shape[1], words.shape[1])).Q
    words = words @ rotation
    largest = words.abs().flatten().kthvalue(int(words.numel() * 0.9999)).values
    values = (words * 127 / largest).round().clamp(-127, 127) + 128
    return slots(terms) + near_words(terms, forms, words) + values.to(torch.uint8).numpy().tobytes()


def with_characters(forms: list[str], vectors: torch.Tensor) -> torch.Tensor:
    """A pair of characters was trained as what it adds to them, and is stored as the whole word."""
    row = {form: i for i, form in enumerate(forms)}
    words = vectors.clone()
    for i, form in enumerate(forms):
        if len(form) == 2 and corpus.is_chinese(form):
            words[i] += vectors[[row[character] for character in form if character in row]].sum(0)
    return words


def slots(terms: list[int]) -> bytes:
    table = [0] * SLOTS
    for row, term in enumerate(terms):
        at = term % SLOTS
        while table[at]:
            at = (at + 1) % SLOTS
        table[at] = (row + 1) << CHECK_BITS | term >> (TERM_BITS - CHECK_BITS)
    return struct.pack(f"<{SLOTS}I", *table)


def near_words(terms: list[int], forms: list[str], words: torch.Tensor) -> bytes:
    """The nearest whole words in each language. Of those equally near, the commoner is likelier to have been said."""
    known = corpus.chinese_words(fewest=100)
    units = functional.normalize(words[:NEAR_ROWS], dim=1)
    english = [i for i, form in enumerate(forms[:NEAR_ROWS]) if form.isascii() and form.isalpha() and len(form) > 2]
    chinese = [i for i, form in enumerate(forms[:NEAR_ROWS]) if form in known]
    near = torch.zeros(NEAR_ROWS, 2, NEAR_IN_EACH_LANGUAGE, dtype=torch.int64)
    for language, rows in enumerate(torch.tensor(rows) for rows in (english, chinese)):
        for batch in torch.arange(NEAR_ROWS).split(2048):
            likeness = units[batch] @ units[rows].T
            likeness[batch[:, None] == rows] = 0
            best = (likeness - 0.025 * (rows + 1000).log()).topk(NEAR_IN_EACH_LANGUAGE).indices
            near[batch, language] = torch.tensor(terms)[rows[best]] * (likeness.gather(1, best) >= LEAST_LIKENESS)
    return b"".join(term.to_bytes(TERM_BITS // 8, "little") for term in near.flatten().tolist())
