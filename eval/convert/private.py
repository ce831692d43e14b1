"""Finds addresses and keys by their shape. A name or a personal remark has none, so those get through."""

import re

# The lookbehind keeps a long run of letters from being scanned again at each of them.
EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@(?:[a-z0-9-]+\.)+[a-z]{2,}\b", re.ASCII | re.IGNORECASE)
KEY = re.compile(
    r"\b(?:sk-[\w-]{32,}|gh[pousr]_\w{30,}|github_pat_\w{30,}|AKIA[A-Z0-9]{16}|AIza[\w-]{35}|xox[abp]-[\w-]{20,}"
    r"|(?:lsv2|sbp|sb_secret)_\w{20,}|eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]{10,})"
    r"|-----BEGIN [A-Z ]*PRIVATE KEY-----[\w\s+/=]*",
    re.ASCII,
)
LONG_HEX = re.compile(r"\b[0-9a-f]{40,}\b")
LOGIN = re.compile(r"(?<=://)[^\s/:@]+:[^\s/@]+(?=@)")
HOME = re.compile(r"/Users/[\w.-]+")


def is_private(text: str) -> bool:
    return bool(EMAIL.search(text) or KEY.search(text))


def redact(text: str) -> str:
    for secret in (LOGIN, KEY, LONG_HEX):
        text = secret.sub("[REDACTED]", text)
    text = EMAIL.sub("someone@example.com", text)
    return HOME.sub("/Users/dev", text)
