"""Archives of turns, with questions that name their evidence: LoCoMo, CMRC 2018 and MemoryBank."""

import re
from datetime import datetime
from pathlib import Path

import sources
from fetch import Checkout
from rows import Row, read_json, write_jsonl

ADVERSARIAL = "5"
# A closing quote or bracket stays with the sentence that it closes.
SENTENCE = re.compile(r".+?(?:[。！？]+[」』”’）》\"]*|\Z)", re.DOTALL)
# Wikipedia paragraphs have no time, but a turn needs one.
CMRC_TIME = "2018-01-01T00:00:00"


def turn(name: str, session: str, time: str, speaker: str, text: str) -> Row:
    return {"id": name, "session": session, "time": time, "speaker": speaker, "text": text}


def question(name: str, text: str, evidence: list[str], category: str, answer: str) -> Row:
    return {"id": name, "question": text, "evidence": evidence, "category": category, "answer": answer}


def with_evidence(questions: list[Row], turns: list[Row]) -> list[Row]:
    """Drops evidence that names no turn, and then questions with none: no search could get those right."""
    known = {row["id"] for row in turns}
    kept = []
    for row in questions:
        evidence = [name for name in dict.fromkeys(row["evidence"]) if name in known]
        if evidence:
            kept.append(row | {"evidence": evidence})
    return kept


def write_archive(folder: Path, turns: list[Row], questions: list[Row]) -> None:
    write_jsonl(folder / "turns.jsonl", turns)
    write_jsonl(folder / "questions.jsonl", with_evidence(questions, turns))


def locomo(checkout: Checkout, out: Path) -> None:
    for sample in read_json(checkout(sources.LOCOMO) / "data/locomo10.json"):
        name = sample["sample_id"]
        turns = locomo_turns(sample["conversation"])
        questions = [locomo_question(f"{name}-q{i}", asked) for i, asked in enumerate(sample["qa"])]
        answerable = [row for row in questions if row["category"] != ADVERSARIAL]
        unanswerable = [row for row in questions if row["category"] == ADVERSARIAL]
        write_archive(out / name, turns, answerable)
        write_jsonl(out / name / "unanswerable.jsonl", with_evidence(unanswerable, turns))


def locomo_turns(conversation: Row) -> list[Row]:
    sessions = [key for key in conversation if re.fullmatch(r"session_\d+", key)]
    sessions.sort(key=lambda key: int(key.removeprefix("session_")))
    turns = []
    for session in sessions:
        time = datetime.strptime(conversation[f"{session}_date_time"], "%I:%M %p on %d %B, %Y")
        for said in conversation[session]:
            text = said["text"].strip()
            if said.get("blip_caption"):
                text = f"{text} [image: {said['blip_caption']}]".strip()
            turns.append(turn(said["dia_id"], session, time.isoformat(), said["speaker"], text))
    return turns


def locomo_question(name: str, asked: Row) -> Row:
    # Some ids share a string, and some have a stray colon or a leading zero.
    places = re.findall(r"D:?(\d+):(\d+)", " ".join(asked["evidence"]))
    evidence = [f"D{int(session)}:{int(line)}" for session, line in places]
    row = question(name, asked["question"], evidence, str(asked["category"]), str(asked.get("answer", "")))
    if row["category"] == ADVERSARIAL:
        row["adversarial_answer"] = str(asked.get("adversarial_answer", ""))
    return row


def cmrc(checkout: Checkout, out: Path) -> None:
    turns = []
    questions = []
    for paragraph in read_json(checkout(sources.CMRC) / "data/cmrc2018_dev.json"):
        session = paragraph["context_id"]
        text = paragraph["context_text"]
        matches = [match for match in SENTENCE.finditer(text) if match[0].strip()]
        sentences = {f"{session}:{i}": match for i, match in enumerate(matches, 1)}
        for name, match in sentences.items():
            turns.append(turn(name, session, CMRC_TIME, "", match[0].strip()))
        for asked in paragraph["qas"]:
            answer = str(asked["answers"][0])
            # Upstream gives no offset, so the answer's first appearance stands for it.
            start = text.find(answer)
            if start < 0:
                continue
            end = start + len(answer)
            evidence = [name for name, match in sentences.items() if match.start() < end and start < match.end()]
            questions.append(question(asked["query_id"], asked["query_text"], evidence, "span", answer))
    write_archive(out / "dev", turns, questions)


def memorybank(checkout: Checkout, out: Path) -> None:
    people = read_json(checkout(sources.MEMORYBANK) / "eval_data/cn/memory_bank_cn.json")
    for number, (name, person) in enumerate(people.items(), 1):
        exchanges = [(day, exchange) for day in sorted(person["history"]) for exchange in person["history"][day]]
        turns = []
        for i, (day, exchange) in enumerate(exchanges, 1):
            noon = f"{day}T12:00:00"
            turns.append(turn(f"{i}u", day, noon, name.strip(), exchange["query"].strip()))
            turns.append(turn(f"{i}a", day, noon, "AI伴侣", exchange["response"].strip()))
        # Upstream's questions name no evidence. The file is left empty because the evaluation opens it.
        write_archive(out / f"user-{number:02}", turns, [])
