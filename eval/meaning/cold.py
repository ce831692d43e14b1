"""Times a prompt in the peers' way, started cold on ONNX Runtime, in turns with memfs's whole hook.

    python eval/meaning/cold.py MEMFS FOLDER

The baseline only encodes the prompt, with a small English model, and searches nothing. A real peer costs more.
"""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time

from huggingface_hub import hf_hub_download

MODEL, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
PROMPTS = ["What car do I have?", "When is the standup?", "我们用的是什么数据库？", "How do I run the tests?", "猫叫什么名字？"] * 4
ENCODE = """
import sys, onnxruntime, tokenizers
ids = tokenizers.Tokenizer.from_file(sys.argv[2]).encode(sys.stdin.read()).ids
inputs = {"input_ids": [ids], "attention_mask": [[1] * len(ids)], "token_type_ids": [[0] * len(ids)]}
onnxruntime.InferenceSession(sys.argv[1]).run(None, inputs)
"""


def run(command: list[str], stdin: str, env: dict[str, str]) -> tuple[float, float]:
    """Returns a whole process's milliseconds and megabytes."""
    started = time.perf_counter()
    done = subprocess.run(["time", "-f", "%M", *command], input=stdin, env=env, capture_output=True, text=True, check=True)
    return 1000 * (time.perf_counter() - started), int(done.stderr.split()[-1]) / 1024


def main() -> None:
    memfs, folder = sys.argv[1:]
    files = [hf_hub_download(MODEL, name, revision=REVISION) for name in ("onnx/model.onnx", "tokenizer.json")]
    runs: dict[str, list[tuple[float, float]]] = {"memfs": [], "peers": []}
    with tempfile.TemporaryDirectory() as home:
        env = os.environ | dict.fromkeys(("XDG_CACHE_HOME", "XDG_CONFIG_HOME"), home) | {"MEMFS_DIR": folder}
        run([memfs, "index"], "", env)
        for prompt in PROMPTS:
            event = {"hook_event_name": "UserPromptSubmit", "session_id": "cold", "cwd": home, "prompt": prompt}
            runs["memfs"].append(run([memfs, "hook"], json.dumps(event), env))
            runs["peers"].append(run([sys.executable, "-c", ENCODE, *files], prompt, env))
    for name, measured in runs.items():
        milliseconds, megabytes = (statistics.median(column) for column in zip(*measured, strict=True))
        print(f"{name}: {milliseconds:.1f} ms, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
