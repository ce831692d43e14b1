"""Run with: python3 -m unittest discover eval/convert. Every input here is invented."""

import gzip
import io
import json
import os
import subprocess
import tempfile
import unittest
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from unittest import mock

import affect
import fetch
import lifebench
import main
import offtopic
import private
import sessions
from rows import Row, read_jsonl
from sources import Source


def turn(*values: str) -> Row:
    return dict(zip(("id", "session", "time", "speaker", "text"), values, strict=True))


def question(*values: object) -> Row:
    return dict(zip(("id", "question", "evidence", "category", "answer"), values, strict=True))


def task(instruction: str, given: str) -> Row:
    return {"instruction": instruction, "instances": [{"input": given, "output": "unused"}]}


class Case(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.out = self.root / "out"
        self.errors = io.StringIO()

    def put(self, path: str, text: str) -> Path:
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())
        return file

    def put_json(self, path: str, *values: object) -> None:
        self.put(path, "".join(json.dumps(value) + "\n" for value in values))

    def run_main(self, *sets: str) -> int:
        with redirect_stdout(io.StringIO()), redirect_stderr(self.errors):
            return main.main([str(self.out), "--checkouts", str(self.root), *sets])

    def convert(self, name: str) -> None:
        self.assertEqual(self.run_main(name), 0, self.errors.getvalue())

    def expect(self, path: str, *rows: Row) -> None:
        self.assertEqual(read_jsonl(self.out / path), list(rows))


class RecallTest(Case):
    def test_locomo(self) -> None:
        conversation = {
            "speaker_a": "Ida",
            "session_10_date_time": "12:05 am on 2 March, 2021",
            "session_10": [{"speaker": "Bo", "dia_id": "D10:1", "text": "Look. ", "blip_caption": "a red canoe"}],
            "session_2_date_time": "3:30 pm on 9 January, 2021",
            "session_2": [{"speaker": "Ida", "dia_id": "D2:1", "text": "I own 3 oars."}],
            "session_11_date_time": "1:00 pm on 3 March, 2021",
        }
        asked = [
            {"question": "Lost?", "answer": "yes", "evidence": ["D7:7"], "category": 4},
            {"question": "Oars?", "answer": 3, "evidence": ["D2:01; D:10:1", "D", "D2:1"], "category": 1},
            {"question": "Bo's oars?", "adversarial_answer": "three", "evidence": ["D2:1"], "category": 5},
        ]
        self.put_json("LoCoMo/data/locomo10.json", [{"sample_id": "c", "conversation": conversation, "qa": asked}])
        self.convert("recall/locomo")
        self.expect(
            "recall/locomo/c/turns.jsonl",
            turn("D2:1", "session_2", "2021-01-09T15:30:00", "Ida", "I own 3 oars."),
            turn("D10:1", "session_10", "2021-03-02T00:05:00", "Bo", "Look. [image: a red canoe]"),
        )
        self.expect("recall/locomo/c/questions.jsonl", question("c-q1", "Oars?", ["D2:1", "D10:1"], "1", "3"))
        tempting = question("c-q2", "Bo's oars?", ["D2:1"], "5", "") | {"adversarial_answer": "three"}
        self.expect("recall/locomo/c/unanswerable.jsonl", tempting)

    def test_cmrc(self) -> None:
        asked = [
            {"query_id": "a", "query_text": "几座？", "answers": [7, "七"]},
            {"query_id": "b", "query_text": "然后呢？", "answers": ["快跑！」没人"]},
            {"query_id": "c", "query_text": "哪条河？", "answers": ["小河"]},
            {"query_id": "d", "query_text": "谁喊？", "answers": ["他"]},
        ]
        paragraph = {"context_id": "P", "context_text": "村里有7座桥。他喊「快跑！」没人动", "qas": asked}
        self.put_json("cmrc2018/data/cmrc2018_dev.json", [paragraph])
        self.convert("recall/cmrc2018-sent")
        self.expect(
            "recall/cmrc2018-sent/dev/turns.jsonl",
            turn("P:1", "P", "2018-01-01T00:00:00", "", "村里有7座桥。"),
            turn("P:2", "P", "2018-01-01T00:00:00", "", "他喊「快跑！」"),
            turn("P:3", "P", "2018-01-01T00:00:00", "", "没人动"),
        )
        self.expect(
            "recall/cmrc2018-sent/dev/questions.jsonl",
            question("a", "几座？", ["P:1"], "span", "7"),
            question("b", "然后呢？", ["P:2", "P:3"], "span", "快跑！」没人"),
            question("d", "谁喊？", ["P:2"], "span", "他"),
        )

    def test_memorybank(self) -> None:
        history = {"2020-01-01": [{"query": "下雪了", "response": "多穿点"}], "2020-01-02": [{"query": "晴了", "response": "好"}]}
        self.put_json("MemoryBank-SiliconFriend/eval_data/cn/memory_bank_cn.json", {"阿木": {"history": history}})
        self.convert("recall/memorybank-zh")
        self.expect(
            "recall/memorybank-zh/user-01/turns.jsonl",
            turn("1u", "2020-01-01", "2020-01-01T12:00:00", "阿木", "下雪了"),
            turn("1a", "2020-01-01", "2020-01-01T12:00:00", "AI伴侣", "多穿点"),
            turn("2u", "2020-01-02", "2020-01-02T12:00:00", "阿木", "晴了"),
            turn("2a", "2020-01-02", "2020-01-02T12:00:00", "AI伴侣", "好"),
        )
        self.expect("recall/memorybank-zh/user-01/questions.jsonl")

    def test_lifebench(self) -> None:
        def record(number: object, hour: int, **fields: object) -> Row:
            return {"phone_id": number, "datetime": f"2024-02-03 {hour:02}:00:00", "summarized_info": "不要"} | fields

        exchange = {"user": {"content": "几点涨潮"}, "assistant": {"content": "三点"}}
        note = record(1, 9, title="买", content="鱼饵")
        phone = {
            "agent_chat": [{"phone_id": "0", "date": "2024-02-03", "conversation": {"turn 1": exchange}}],
            "calendar": [record("1", 7, title="出海", description="", start_time="2024-02-04 05:00:00")],
            "call": [record(10, 8, contactName="老舟", call_result="接通"), record("9", 8, contactName="老舟", call_type="拨出")],
            "note": [note, note],
            "photo": [record(1, 10, caption="船", location={"poi": "码头"}, faceRecognition=["甲", "乙"], ocrText="无")],
            "push": [record(1, 11, title="大风", content="六级", source="气象台")],
            "sms": [
                record(1, 13, contactName="老舟", message_type="发送", message_content="走吗"),
                record(2, 14, contactName="老舟", message_type="接收", message_content="走"),
            ],
        }
        choice = {
            "question": "买什么？",
            "options": [{"option": "A", "content": "渔网"}, {"option": "B", "content": "鱼饵"}],
            "answer": "B",
            "evidence": [{"type": "note", "id": "1"}, {"type": "note", "id": "2"}],
            "question_type": "single",
            "ask_time": "2024-02",
        }
        for person in lifebench.PEOPLE:
            folder = f"LifeBench/life_bench_data/version1/data/{person}"
            self.put_json(f"{folder}/persona.json", {"name": "阿木"})
            self.put_json(f"{folder}/QA/QA_clean.json", [{"question": "无从回答？"}, choice])
            for kind, records in phone.items():
                self.put_json(f"{folder}/phone_data/{kind}.json", records)
        self.convert("recall/lifebench-zh")
        self.expect(
            "recall/lifebench-zh/maxiulan/turns.jsonl",
            turn("calendar-1", "2024-02-03", "2024-02-03T07:00:00", "阿木", "日程：出海 | 2024-02-04 05:00:00"),
            turn("call-9", "2024-02-03", "2024-02-03T08:00:00", "阿木", "通话：老舟 | 拨出"),
            turn("call-10", "2024-02-03", "2024-02-03T08:00:00", "阿木", "通话：老舟 | 接通"),
            turn("note-1", "2024-02-03", "2024-02-03T09:00:00", "阿木", "笔记：买 | 鱼饵"),
            turn("photo-1", "2024-02-03", "2024-02-03T10:00:00", "阿木", "照片：船 | 码头 | 甲、乙"),
            turn("push-1", "2024-02-03", "2024-02-03T11:00:00", "气象台", "推送：大风 | 六级"),
            turn("agent_chat-0", "2024-02-03", "2024-02-03T12:00:00", "阿木", "阿木：几点涨潮\n助手：三点"),
            turn("sms-1", "2024-02-03", "2024-02-03T13:00:00", "阿木", "发给老舟：走吗"),
            turn("sms-2", "2024-02-03", "2024-02-03T14:00:00", "老舟", "走"),
        )
        expected = question("maxiulan-q1", "买什么？", ["note-1"], "single", "鱼饵") | {"time": "2024-02-29T23:59:59"}
        self.expect("recall/lifebench-zh/maxiulan/questions.jsonl", expected)


class OfftopicTest(Case):
    def test_english(self) -> None:
        stub = 'def hum():\n    """Return one of the many tunes that a kettle may hum."""'
        problem = "A goat eats two hats a day. How many hats last it a week?"
        benches = "FastChat/fastchat/llm_judge/data"
        self.put_json(f"{benches}/mt_bench/question.jsonl", {"turns": ["Name a moth.", "Another."]})
        self.put_json(f"{benches}/vicuna_bench/question.jsonl", {"turns": ["Name a moth."]}, {"turns": ["Why rust?"]})
        self.put_json("self-instruct/data/seed_tasks.jsonl", task("Rhyme this. ", "plum"), task("Translate.", "李子"))
        tasks = (task("Draw a cube.", ""), task("Redo what we discussed.", ""))
        self.put_json("self-instruct/human_eval/user_oriented_instructions.jsonl", *tasks)
        packed = gzip.compress(json.dumps({"prompt": f"\n{stub}\n"}).encode())
        self.put("human-eval/data/HumanEval.jsonl.gz", "").write_bytes(packed)
        self.put_json("grade-school-math/grade_school_math/data/test.jsonl", {"question": problem})
        self.put_json("oos-eval/data/data_full.json", {"test": [["spell gnu", "spelling"], ["am i broke", "balance"]]})
        self.convert("offtopic/en")
        self.expect(
            "offtopic/en.jsonl",
            {"id": "en-0000", "text": "Name a moth.", "source": "mt-bench"},
            {"id": "en-0001", "text": "Why rust?", "source": "vicuna"},
            {"id": "en-0002", "text": "Rhyme this.\nplum", "source": "self-instruct-seed"},
            {"id": "en-0003", "text": "Draw a cube.", "source": "self-instruct-user"},
            {"id": "en-0004", "text": stub, "source": "humaneval"},
            {"id": "en-0005", "text": problem, "source": "gsm8k"},
            {"id": "en-0006", "text": "spell gnu", "source": "clinc150"},
        )

    def test_chinese(self) -> None:
        examples = "Chinese-LLaMA-Alpaca/examples/q4_7b-13b"
        self.put(f"{examples}/QA.md", "| # | 题 | 答 |\n| - | - | - |\n| 1  | 求值<br/>a\\|b | 略 |\n| 2 | - | 略 |\n")
        self.put(f"{examples}/DIALOGUE.md", "| 1 | 接着说 | 略 |\n")
        self.put_json("BELLE/data/1.5M/zh_seed_tasks.json", task("对个下联", "风吹柳"))
        self.put_json("BELLE/eval/eval_set.json", {"question": "蜗牛有牙吗"}, {"question": "你还记得蜗牛吗"})
        asked = [{"Question": "你多高", "Question Pattern": "身份感知-2"}, {"Question": "月亮多重"}]
        self.put_json("HalluQA/HalluQA.json", asked)
        self.convert("offtopic/zh")
        self.expect(
            "offtopic/zh.jsonl",
            {"id": "zh-0000", "text": "求值\na|b", "source": "chinese-llama-alpaca"},
            {"id": "zh-0001", "text": "对个下联\n风吹柳", "source": "belle-seed"},
            {"id": "zh-0002", "text": "蜗牛有牙吗", "source": "belle-eval"},
            {"id": "zh-0003", "text": "月亮多重", "source": "halluqa"},
        )

    def test_the_sample_keeps_its_quotas_in_any_order(self) -> None:
        long = "one two three four five six seven eight nine ten eleven twelve"
        for prompts in (["a", "b", "c", long], [long, "c", "b", "a"]):
            rows = offtopic.sample("en", [offtopic.Pool("letters", prompts, 2, 1)])
            self.assertEqual([row["text"] for row in rows], ["c", "b", long])


class AffectTest(Case):
    def test_emobank(self) -> None:
        self.put("EmoBank/corpus/emobank.csv", 'id,split,V,A,D,text\na,train,4.1,2.0,3,"Oh, ""good"""\nb,test,3,3,3,No\n')
        self.convert("affect/emobank")
        self.expect("affect/emobank.jsonl", {"id": "a", "text": 'Oh, "good"', "valence": 0.55, "arousal": 0.25})

    def test_cped(self) -> None:
        header = "Utterance_ID,Speaker,Sentiment,Emotion,Utterance\n"
        self.put("CPED/data/CPED/valid_split.csv", header + "c,甲,positive,happy,中奖啦\na,乙,neutral,neutral,哦\n")
        self.put("CPED/data/CPED/test_split.csv", header + "b,丙,negative,anger,还我伞\n")
        affect.cped(partial(fetch.existing, self.root), self.out / "cped.jsonl", size=2)
        self.expect(
            "cped.jsonl",
            {"id": "b", "text": "还我伞", "sentiment": "negative", "emotion": "anger"},
            {"id": "c", "text": "中奖啦", "sentiment": "positive", "emotion": "happy"},
        )


OLD_SESSION = """# Paint

_**User**_

Paint /Users/ida/shed

---

_**Assistant**_

Starting.

---

It is green.

---

```bash
ls
```

---

<think><details>hm</details></think>

---

_**User**_

Thanks

---
"""

NEW_SESSION = """_**User (2024-05-06T07:08:09.123Z)**_

<command-name>/clear</command-name>

_**User (2024-05-06 07:08:10Z)**_

Oil the hinge

---

_**Agent (model 2024-05-06 07:08:11Z)**_

Oiled.

---

Twice.

_**User - sidechain (2024-05-06 07:08:12Z)**_

Find the can

_**Agent (model)**_

<tool-use name="read"><details>can</details></tool-use>
"""


class StoriesTest(Case):
    def test_prefeval(self) -> None:
        folder = "PrefEval/benchmark_dataset/explicit_preference"
        need = "will not wear a hat with a feather in it"
        hats = "Whatever the weather, I will not wear a hat with a feather in it. They tickle."
        self.put_json(f"{folder}/b.json", [{"preference": hats, "question": "A hat?"}] * 29)
        self.put_json(f"{folder}/a.json", [{"preference": f"I shun bus {i}.", "question": f"Route {i}?"} for i in range(29)])
        self.convert("stories/prefeval")
        self.assertEqual(len(list(self.out.glob("stories/prefeval/*"))), 15)
        self.expect(
            "stories/prefeval/02.jsonl",
            {"time": "2026-09-01T09:00:00", "session": "s0", "say": "I shun bus 2.", "reply": "Noted."},
            {"time": "2026-09-02T09:00:00", "session": "s1", "say": hats, "reply": "Noted."},
            {"time": "2026-10-11T09:00:00", "ask": "Route 2?", "kind": "task", "needs": ["I shun bus 2"]},
            {"time": "2026-10-11T09:00:00", "ask": "A hat?", "kind": "task", "needs": [need]},
        )

    def test_sessions(self) -> None:
        self.put("chef-chopsky/.specstory/history/2024-01-02_03-04Z-paint.md", OLD_SESSION)
        self.put("chef-chopsky/.specstory/history/2024-01-02_03-04Z-renamed.md", OLD_SESSION)
        self.put("getspecstory/specstory-cli/.specstory/history/2024-05-06_07-00-00Z.md", NEW_SESSION)
        self.convert("stories/sessions")
        chopsky = {"session": "s001", "project": "chopsky"}
        self.expect(
            "stories/sessions/chopsky.jsonl",
            chopsky | {"time": "2024-01-02T03:05:00", "say": "Paint /Users/dev/shed", "reply": "It is green."},
            chopsky | {"time": "2024-01-02T03:06:00", "say": "Thanks"},
        )
        speccli = {"session": "s001", "project": "speccli"}
        self.expect(
            "stories/sessions/speccli.jsonl",
            speccli | {"time": "2024-05-06T07:08:10", "say": "Oil the hinge", "reply": "Oiled.\n\n---\n\nTwice."},
        )

    def test_a_long_text_is_cut(self) -> None:
        self.assertEqual(sessions.clean("x" * 24_000 + "y"), "x" * 16_000 + "\n…\n" + "x" * 5_999 + "y")

    def test_redaction(self) -> None:
        text = f"ida@shed.test db://ida:pw@host sk-{'x' * 32} left-pad@1.2.3"
        self.assertEqual(private.redact(text), "someone@example.com db://[REDACTED]@host [REDACTED] left-pad@1.2.3")


class NotesTest(Case):
    def test_notes(self) -> None:
        collections = {
            "oldwinter-garden": ("knowledge-garden", "Calendar/Daily notes/Daily notes归档/2022/a.md", "Cards/永久笔记/b.md"),
            "astr0n0mer-logseq": ("digital-garden", "journals/a.md", "pages/b.md"),
            "yunwei37-diary": ("os-summer-of-code-daily", "README.md", "daily_documents/b.md"),
            "simonw-til": ("til", "awk/a.md", "macos/b.md"),
        }
        for name, (repository, first, second) in collections.items():
            with self.subTest(name):
                self.put(f"{repository}/LICENSE", "terms")
                self.put(f"{repository}/{first}", "one\r\n")
                self.put(f"{repository}/{second}", "two").with_name("mail.md").write_text("Write to ida@shed.test")
                self.put(f"{repository}/zoo/other.md", "not wanted")
                self.convert(f"notes/{name}")
                out = self.out / "notes" / name
                files = {path.relative_to(out).as_posix(): path.read_bytes() for path in out.rglob("*") if path.is_file()}
                self.assertEqual(files, {"LICENSE": b"terms", f"folder/{first}": b"one\r\n", f"folder/{second}": b"two"})


class MainTest(Case):
    def test_a_set_that_is_there_is_left_alone(self) -> None:
        self.put_json("out/affect/emobank.jsonl", {"id": "mine"})
        self.convert("affect/emobank")
        self.expect("affect/emobank.jsonl", {"id": "mine"})

    def test_a_failed_set_leaves_nothing_and_the_next_is_written(self) -> None:
        self.put("digital-garden/journals/a.md", "the pages are missing")
        self.put("EmoBank/corpus/emobank.csv", "id,split,V,A,D,text\n")
        self.assertEqual(self.run_main("notes/astr0n0mer-logseq", "affect/emobank"), 1)
        self.assertIn("nothing matches", self.errors.getvalue())
        self.assertEqual(sorted(path.name for path in self.out.rglob("*")), ["affect", "emobank.jsonl", "notes"])

    def test_an_unknown_set_is_refused(self) -> None:
        with self.assertRaises(SystemExit):
            self.run_main("recall/nothing")
        self.assertFalse(self.out.exists())

    def test_fetch_takes_the_wanted_files_at_the_pinned_commit(self) -> None:
        self.enterContext(mock.patch.dict(os.environ, GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1"))
        upstream = self.put("owner/name/other.txt", "not wanted").parent
        fetch.git(upstream, "init", "--quiet")
        fetch.git(upstream, "config", "uploadpack.allowFilter", "true")
        for text in ("pinned", "later"):
            self.put("owner/name/data/wanted.txt", text)
            fetch.git(upstream, "add", ".")
            fetch.git(upstream, "-c", "user.name=Ida", "-c", "user.email=ida@shed.test", "commit", "--quiet", "-m", text)
        pinned = subprocess.check_output(["git", "rev-parse", "HEAD~"], cwd=upstream, text=True).strip()
        for commit in (pinned, pinned[:10]):
            source = Source("owner", "name", commit, ("/data/",))
            folder = fetch.fetch(self.root / "cache", source, self.root.as_uri())
            self.assertEqual([path.read_text() for path in folder.rglob("*.txt")], ["pinned"])
            self.assertEqual(fetch.fetch(self.root / "cache", source, "file:///nowhere"), folder)
