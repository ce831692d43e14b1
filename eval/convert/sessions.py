"""Real sessions with coding agents, from SpecStory's Markdown: prompts and replies, without labels or questions."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

import sources
from fetch import Checkout
from private import redact
from rows import Row, find, write_jsonl

LONGEST_TEXT = 24_000
KEPT_START = 16_000
KEPT_END = 6_000
HEADER = re.compile(r"^_\*\*(User|Assistant|Agent)\b(.*)\*\*_$", re.MULTILINE)
# File names and headers spell a time in several ways, some without seconds.
STAMP = re.compile(r"(\d{4}-\d\d-\d\d)[ T_](\d\d)[:-](\d\d)(?:[:-](\d\d))?")
RULE = re.compile(r"^---$", re.MULTILINE)
MACHINERY = re.compile(r"<(tool-use|think|details)\b.*?</\1>", re.DOTALL)
# The host writes these under the user's name.
NOT_TYPED = re.compile(r"<[a-z][\w-]*[ >]|\[Request interrupted|Caveat: |This session is being continued|Base directory for")


@dataclass
class Exchange:
    time: str
    say: str
    reply: str = ""


def convert(checkout: Checkout, out: Path) -> None:
    chopsky = checkout(sources.CHOPSKY) / ".specstory/history"
    speccli = checkout(sources.SPECSTORY) / "specstory-cli/.specstory/history"
    write_jsonl(out / "chopsky.jsonl", story("chopsky", chopsky))
    write_jsonl(out / "speccli.jsonl", story("speccli", speccli))


def story(project: str, folder: Path) -> list[Row]:
    rows = []
    seen = set()
    for number, path in enumerate(find(folder, "*.md"), 1):
        for place, exchange in enumerate(read_session(path)):
            # A session that was renamed is saved again, from its start.
            key = (place, exchange.time, exchange.say)
            if key in seen:
                continue
            seen.add(key)
            row = {"time": exchange.time, "session": f"s{number:03}", "project": project, "say": clean(exchange.say)}
            if exchange.reply:
                row["reply"] = clean(exchange.reply)
            rows.append(row)
    return sorted(rows, key=lambda row: row["time"])


def read_session(path: Path) -> list[Exchange]:
    parts = HEADER.split(path.read_text(encoding="utf-8", errors="replace"))
    time = read_time(path.name)
    exchanges: list[Exchange] = []
    for role, details, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        # A subagent's prompts are the agent's words, and its replies never reach the user.
        if "sidechain" in details:
            continue
        if role != "User":
            if exchanges:
                exchanges[-1].reply = last_prose(role, body) or exchanges[-1].reply
            continue
        say = without_rule(body)
        if not say or NOT_TYPED.match(say):
            continue
        time = read_time(details) or minute_after(time, path)
        exchanges.append(Exchange(time.isoformat(), say))
    return exchanges


def read_time(text: str) -> datetime | None:
    match = STAMP.search(text)
    if not match:
        return None
    day, hour, minute, second = match.groups("00")
    return datetime.fromisoformat(f"{day}T{hour}:{minute}:{second}")


def minute_after(time: datetime | None, path: Path) -> datetime:
    """Invents a time for a prompt that has none, to keep the order."""
    if time is None:
        raise ValueError(f"{path} has no time in its name or at its first prompt")
    return time + timedelta(minutes=1)


def last_prose(role: str, body: str) -> str:
    text = MACHINERY.sub("", body)
    # The older format has one Assistant header for a whole answer, and rules between its steps.
    steps = RULE.split(text) if role == "Assistant" else [text]
    prose = [without_rule(step) for step in steps]
    # A step that opens with a fence is a command and its output.
    prose = [step for step in prose if step and not step.startswith("```")]
    return prose[-1] if prose else ""


def without_rule(text: str) -> str:
    return text.strip().removesuffix("---").strip()


def clean(text: str) -> str:
    # The author's account name is in links and shell prompts.
    text = redact(text).replace(sources.CHOPSKY.owner, "devuser")
    if len(text) <= LONGEST_TEXT:
        return text
    # Such a text is a pasted log, and the request may be at either end.
    return text[:KEPT_START] + "\n…\n" + text[-KEPT_END:]
