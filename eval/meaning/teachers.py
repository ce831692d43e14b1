"""The pretrained sentence encoders that the table learns from. Both are under the Apache License 2.0."""

from __future__ import annotations

import os
import pickle
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

ENGLISH = ("sentence-transformers/all-mpnet-base-v2", "e8c3b32edf5434bc2275fc9bab85f82640a19130")
MULTILINGUAL = ("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42")
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "memfs-meaning"


class Teacher:
    """Encodes texts as unit vectors, and keeps them on disk, since that takes most of a first run."""

    def __init__(self, name: str, revision: str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
        self.model = AutoModel.from_pretrained(name, revision=revision).eval().to(torch.bfloat16)
        self.file = CACHE / f"{revision}.pickle"
        self.known: dict[str, bytes] = pickle.loads(self.file.read_bytes()) if self.file.exists() else {}

    def words(self) -> list[str]:
        """The whole English words of its vocabulary, roughly the commonest first."""
        vocabulary = self.tokenizer.get_vocab()
        return [word for word in sorted(vocabulary, key=vocabulary.get) if word.isascii() and word.isalpha()]

    def encode(self, texts: list[str]) -> torch.Tensor:
        new = sorted({text for text in texts if text not in self.known}, key=len)
        for start in range(0, len(new), 256):
            batch = new[start : start + 256]
            self.known.update(zip(batch, (row.numpy().tobytes() for row in self._encode(batch)), strict=True))
        if new:
            CACHE.mkdir(parents=True, exist_ok=True)
            self.file.write_bytes(pickle.dumps(self.known))
        data = bytearray(b"".join(self.known[text] for text in texts))
        return torch.frombuffer(data, dtype=torch.float16).reshape(len(texts), -1).float()

    @torch.inference_mode()
    def _encode(self, texts: list[str]) -> torch.Tensor:
        inputs = self.tokenizer(texts, padding=True, truncation=True, max_length=96, return_tensors="pt")
        states = self.model(**inputs).last_hidden_state.float() * inputs["attention_mask"][..., None]
        return torch.nn.functional.normalize(states.sum(1), dim=1).half()
