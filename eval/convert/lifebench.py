"""LifeBench: a year of a person's phone records as an archive, one turn for each record."""

import calendar
from pathlib import Path

import sources
from fetch import Checkout
from recall import question, turn, write_archive
from rows import Row, read_json

PEOPLE = ("fenghaoran", "leimingxuan", "lumingqiang", "maxiulan")
# Fitness records and contacts are left out, since no evidence names them.
KINDS = ("agent_chat", "calendar", "call", "note", "photo", "push", "sms")
# What upstream writes in a field that has nothing.
BLANKS = (None, "", "无")


def convert(checkout: Checkout, out: Path) -> None:
    root = checkout(sources.LIFEBENCH) / "life_bench_data"
    # Upstream moved these files when it added a second version with other records.
    if (root / "version1").is_dir():
        root /= "version1"
    for person in PEOPLE:
        folder = root / "data" / person
        asked = read_json(folder / "QA/QA_clean.json")
        questions = [read_question(f"{person}-q{i}", row) for i, row in enumerate(asked) if row.get("evidence")]
        write_archive(out / person, read_turns(folder), questions)


def read_turns(folder: Path) -> list[Row]:
    owner = read_json(folder / "persona.json")["name"]
    turns: dict[str, Row] = {}
    for kind in KINDS:
        records = read_json(folder / "phone_data" / f"{kind}.json")
        for record in sorted(records, key=lambda record: int(record["phone_id"])):
            name = f"{kind}-{record['phone_id']}"
            time = read_time(kind, record)
            speaker, text = describe(kind, record, owner)
            # Some records are listed twice.
            turns.setdefault(name, turn(name, time[:10], time, speaker, text))
    return sorted(turns.values(), key=lambda row: row["time"])


def read_time(kind: str, record: Row) -> str:
    if kind == "agent_chat":
        return f"{record['date']}T12:00:00"
    return str(record["datetime"]).replace(" ", "T")


def describe(kind: str, record: Row, owner: str) -> tuple[str, str]:
    """Gives the speaker and the text. Upstream's summaries are left out, as no phone would hold them."""
    match kind:
        case "agent_chat":
            return owner, chat(record["conversation"], owner)
        case "calendar":
            return owner, labelled("日程", record.get("title"), record.get("description"), record.get("start_time"))
        case "call":
            return owner, labelled("通话", record.get("contactName"), record.get("call_type") or record.get("call_result"))
        case "note":
            return owner, labelled("笔记", record.get("title"), record.get("content"))
        case "photo":
            return owner, photo(record)
        case "push":
            return record["source"], labelled("推送", record.get("title"), record.get("content"))
        case "sms" if record["message_type"] == "发送":
            return owner, f"发给{record['contactName']}：{record['message_content']}"
        case _:
            return record["contactName"], record["message_content"]


def labelled(label: str, *fields: object) -> str:
    return f"{label}：" + " | ".join(str(field) for field in fields if field not in BLANKS)


def chat(conversation: Row, owner: str) -> str:
    lines = []
    for exchange in conversation.values():
        for role, speaker in (("user", owner), ("assistant", "助手")):
            if exchange.get(role):
                lines.append(f"{speaker}：{exchange[role]['content']}")
    return "\n".join(lines)


def photo(record: Row) -> str:
    place = record.get("location")
    if isinstance(place, dict):
        place = place.get("poi")
    faces = record.get("faceRecognition")
    if isinstance(faces, list):
        faces = "、".join(str(face) for face in faces if face not in BLANKS)
    return labelled("照片", record.get("caption"), place, faces, record.get("ocrText"))


def read_question(name: str, asked: Row) -> Row:
    evidence = [f"{record['type']}-{record['id']}" for record in asked["evidence"]]
    options = {option["option"]: option["content"] for option in asked.get("options") or []}
    answer = str(asked["answer"])
    row = question(name, asked["question"], evidence, asked["question_type"], options.get(answer, answer))
    return row | {"time": end_of_month(asked["ask_time"])}


def end_of_month(month: str) -> str:
    """Upstream gives only the month of asking, and any of its records may be the evidence."""
    year, number = (int(part) for part in month.split("-")[:2])
    _, days = calendar.monthrange(year, number)
    return f"{year}-{number:02}-{days}T23:59:59"
