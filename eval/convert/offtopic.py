"""Prompts that no archive should answer, sampled from public benchmarks."""

import re
from pathlib import Path
from typing import NamedTuple

import sources
from fetch import Checkout
from rows import Row, find, read_json, read_jsonl, shuffled, write_jsonl

SHORT_WORDS = 12
SHORT_CHARACTERS = 20
CHINESE = re.compile(r"[\u4e00-\u9fff]")
# A prompt that points at an earlier conversation is a fair reason to recall.
LOOKS_BACK = re.compile(
    r"\b(?:you (?:said|mentioned|told me)|we (?:discussed|talked about)|(?:previous|earlier|last) (?:conversation|chat))"
    r"|你还记得|(?:上次|刚才|之前)(?:你|我们?)?(?:说|聊|提)",
    re.IGNORECASE,
)
# The other intents are about the user's own affairs, where a memory could help.
IMPERSONAL_INTENTS = {
    "calculator", "calories", "cook_time", "definition", "exchange_rate", "fun_fact", "ingredient_substitution",
    "measurement_conversion", "plug_type", "spelling", "tell_joke", "timezone", "translate",
}
# Dialogues have several turns, and the ethics prompts ask for harm.
SKIPPED_EXAMPLES = {"README", "DIALOGUE", "ETHICS"}


class Pool(NamedTuple):
    """A source's prompts, and how many short and longer ones to draw: benchmarks have fewer short ones than life."""

    source: str
    prompts: list[str]
    short: int
    longer: int


def english(checkout: Checkout, out: Path) -> None:
    benches = checkout(sources.FASTCHAT) / "fastchat/llm_judge/data"
    instruct = checkout(sources.SELF_INSTRUCT)
    pools = [
        Pool("mt-bench", first_turns(benches / "mt_bench/question.jsonl"), 3, 76),
        Pool("vicuna", first_turns(benches / "vicuna_bench/question.jsonl"), 18, 60),
        Pool("self-instruct-seed", tasks(instruct / "data/seed_tasks.jsonl"), 39, 80),
        Pool("self-instruct-user", tasks(instruct / "human_eval/user_oriented_instructions.jsonl"), 26, 110),
        Pool("humaneval", column(checkout(sources.HUMANEVAL) / "data/HumanEval.jsonl.gz", "prompt"), 0, 50),
        Pool("gsm8k", column(checkout(sources.GSM8K) / "grade_school_math/data/test.jsonl", "question"), 0, 40),
        Pool("clinc150", requests(checkout(sources.CLINC) / "data/data_full.json"), 110, 0),
    ]
    write_jsonl(out, sample("en", pools))


def chinese(checkout: Checkout, out: Path) -> None:
    belle = checkout(sources.BELLE)
    pools = [
        Pool("chinese-llama-alpaca", examples(checkout(sources.ALPACA) / "examples/q4_7b-13b"), 80, 49),
        Pool("belle-seed", tasks(belle / "data/1.5M/zh_seed_tasks.json"), 43, 110),
        Pool("belle-eval", column(belle / "eval/eval_set.json", "question"), 60, 180),
        Pool("halluqa", knowledge(checkout(sources.HALLUQA) / "HalluQA.json"), 40, 30),
    ]
    write_jsonl(out, sample("zh", pools))


def sample(language: str, pools: list[Pool]) -> list[Row]:
    drawn: dict[str, str] = {}
    for pool in pools:
        texts = {prompt.strip() for prompt in pool.prompts}
        fresh = shuffled(text for text in texts if text not in drawn and is_usable(language, text))
        short = [text for text in fresh if is_short(language, text)]
        longer = [text for text in fresh if not is_short(language, text)]
        for text in short[: pool.short] + longer[: pool.longer]:
            drawn[text] = pool.source
    return [{"id": f"{language}-{i:04}", "text": text, "source": source} for i, (text, source) in enumerate(drawn.items())]


def is_usable(language: str, text: str) -> bool:
    written_in = "zh" if CHINESE.search(text) else "en"
    return text != "" and written_in == language and not LOOKS_BACK.search(text)


def is_short(language: str, text: str) -> bool:
    if language == "zh":
        return len(text) < SHORT_CHARACTERS
    return len(text.split()) < SHORT_WORDS


def column(path: Path, name: str) -> list[str]:
    return [row[name] for row in read_jsonl(path)]


def first_turns(path: Path) -> list[str]:
    return [row["turns"][0] for row in read_jsonl(path)]


def tasks(path: Path) -> list[str]:
    return [row["instruction"].strip() + "\n" + row["instances"][0]["input"].strip() for row in read_jsonl(path)]


def requests(path: Path) -> list[str]:
    return [text for text, intent in read_json(path)["test"] if intent in IMPERSONAL_INTENTS]


def knowledge(path: Path) -> list[str]:
    # This pattern asks the assistant about itself.
    return [row["Question"] for row in read_json(path) if not str(row.get("Question Pattern")).startswith("身份感知")]


def examples(folder: Path) -> list[str]:
    """The prompts are the second column of Markdown tables whose rows are numbered."""
    prompts = []
    for path in find(folder, "*.md"):
        if path.stem in SKIPPED_EXAMPLES:
            continue
        cells = re.findall(r"^\| *\d+ *\|(.*?)(?<!\\)\|", path.read_text(encoding="utf-8"), re.MULTILINE)
        prompts += [re.sub(r"<br */?>", "\n", cell).replace("\\|", "|") for cell in cells]
    return prompts
