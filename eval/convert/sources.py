"""The upstream repositories, their pinned commits, and the files that are read from each."""

from typing import NamedTuple


class Source(NamedTuple):
    owner: str
    name: str
    commit: str
    # Patterns as in .gitignore. Only these are downloaded, since some repositories are very large.
    paths: tuple[str, ...]


LOCOMO = Source("snap-research", "LoCoMo", "3eb6f2c585f5e1699204e3c3bdf7adc5c28cb376", ("/data/locomo10.json",))
LIFEBENCH = Source("1754955896", "LifeBench", "96660ea27f", ("/life_bench_data/version1/data/", "/life_bench_data/data/"))
CMRC = Source("ymcui", "cmrc2018", "c0eb1b6ba219847457e6af3180da722bbeb656af", ("/data/cmrc2018_dev.json",))
MEMORYBANK = Source("zhongwanjun", "MemoryBank-SiliconFriend", "cf61c4196e4cfdb0f2b7a0316249fa40312dc3a9", ("/eval_data/cn/",))

FASTCHAT = Source("lm-sys", "FastChat", "0e6d3e4beaab66f4d3f93db72541a4abab8af28d", ("question.jsonl",))
SELF_INSTRUCT = Source(
    "yizhongw",
    "self-instruct",
    "0b26ccaa415992100fa32df62d41b994cf928e23",
    ("/data/seed_tasks.jsonl", "/human_eval/user_oriented_instructions.jsonl"),
)
HUMANEVAL = Source("openai", "human-eval", "6d43fb980f9fee3c892a914eda09951f772ad10d", ("/data/HumanEval.jsonl.gz",))
GSM8K = Source("openai", "grade-school-math", "3101c7d5072418e28b9008a6636bde82a006892c", ("/grade_school_math/data/test.jsonl",))
CLINC = Source("clinc", "oos-eval", "828f8093932c8fe6ca7936c3d2e52903b1c523de", ("/data/data_full.json",))
ALPACA = Source("ymcui", "Chinese-LLaMA-Alpaca", "090475fbeb", ("/examples/q4_7b-13b/",))
BELLE = Source(
    "LianjiaTech",
    "BELLE",
    "645084d36454cdeb4e7f1ce9b2f3426bac39f1f9",
    ("/data/1.5M/zh_seed_tasks.json", "/eval/eval_set.json"),
)
HALLUQA = Source("OpenMOSS", "HalluQA", "7e5c67398d7fee013c37ec1d6afafa76f9836180", ("/HalluQA.json",))

EMOBANK = Source("JULIELab", "EmoBank", "248ce2a43e165a66d31aeaed83cff9641d6654e0", ("/corpus/emobank.csv",))
CPED = Source("scutcyr", "CPED", "1e4b81c28a123f22387e06664f37e5dc9322380f", ("valid_split.csv", "test_split.csv"))

PREFEVAL = Source(
    "amazon-science",
    "PrefEval",
    "50795054b5ff5f418d2b768a331d71e480f93331",
    ("/benchmark_dataset/explicit_preference/",),
)
SPECSTORY = Source("specstoryai", "getspecstory", "210d6095c5", ("/specstory-cli/.specstory/history/",))
CHOPSKY = Source("daviswhitehead", "chef-chopsky", "513a7ef9bb", ("/.specstory/history/",))

GARDEN = Source("oldwinter", "knowledge-garden", "4bf059749d", ("/LICENSE*", "/Calendar/**/*.md", "/Cards/**/*.md"))
LOGSEQ = Source("astr0n0mer", "digital-garden", "04bb1eb648", ("/LICENSE*", "/journals/*.md", "/pages/*.md"))
DIARY = Source("yunwei37", "os-summer-of-code-daily", "88ae725677", ("/LICENSE*", "/README.md", "/daily_documents/*.md"))
TIL = Source("simonw", "til", "8d908b6d36", ("/LICENSE*", "/*/*.md"))
