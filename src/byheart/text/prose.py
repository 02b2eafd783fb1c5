"""The sentences that a person wrote, apart from what they pasted, quoted or were given by us."""

import re

MAX_CHARACTERS = 20_000
_BLOCK = re.compile(
    r"(```|~~~|\"\"\").*?(?:\1|\Z)|<([a-z]+[-_][a-z_-]+|pre|code|log|output|"
    r"document)\b[^<>]{0,200}>.*?(?:</\2>|\Z)",
    re.DOTALL,
)
_MACHINE_LINE = re.compile(
    r"""^(?:[ ]{4}|\t|\s*(?:[>$|+{}<@⎿│]|\#(?!\#)|//|/\*|--|"[\w-]+":|at\s\S+\s?\(|File\s"|-\s\[[0-9a-f]{16}\s
    |\[?\d{4}[-/]\d\d[-/]\d\d|\[?\d\d:\d\d:\d\d|\[[\w:./ -]{1,30}\]
    |npm\s(?:ERR|WARN|warn|error|notice)|Traceback
    |(?:ERROR|WARN|WARNING|INFO|DEBUG|FATAL|FAILED|E)\s
    |(?i:error|warn|warning|hint|fatal|remote|help|usage|tip)(?:\[\w+\])?:
    |[\w.]*(?:Error|Exception|Warning)\b[^ ]*:|[\w./\\-]+\.\w{1,5}[:(]\d+))|[;{}]\s*$""",
    re.VERBOSE,
)
# What follows these is someone else's text, or the text to be worked on.
_INTRODUCTION = re.compile(
    r"(?:\b(?:logs?|output|errors?|trace|traceback|warnings?|message|e-?mail|text|readme|docs?|page|"
    r"article|issue|"
    r"ticket|comment|thread|file|snippet|prompt|response|says?|said|wrote|reads?|prints?|printed|shows?|got|"
    r"returned|put this|translate|rewrite|rephrase|proofread|summari[sz]e|pasted?)\b"
    r"|日志|报错|输出|如下|内容|这段|翻译|润色|总结|文档|邮件|提示|[说写]道?)[^.。!?\n:：]{0,50}(?::(?=\s)|"
    r"：)",
    re.IGNORECASE,
)
_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)、])\s*")
_SENTENCE_END = re.compile(r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<=[.!?])\s+|(?<=[。！？])")
_QUOTED = re.compile(
    r"`[^`]{0,400}`|\"[^\"]{0,400}\"|“[^“”]{0,400}”|「[^「」]{0,400}」|(?<!\w)'[^']{0,400}'(?!\w)"
)
_QUOTED_PASSAGE = re.compile(r"\"[^\"]{0,2000}\"|“[^“”]{0,2000}”|「[^「」]{0,2000}」")


def without_blocks(text: str) -> str:
    return _BLOCK.sub("\n", text[:MAX_CHARACTERS])


def is_machine_line(line: str) -> bool:
    return bool(_MACHINE_LINE.search(line))


def sentences_of(text: str) -> list[str]:
    return [
        sentence.strip()
        for line in text.splitlines()
        for sentence in _SENTENCE_END.split(_BULLET.sub("", line))
        if sentence.strip()
    ]


def own_sentences(message: str) -> list[str]:
    kept: list[str] = []
    is_pasted = False
    text = _QUOTED_PASSAGE.sub(_unless_passage, _BLOCK.sub("\n$\n", message[:MAX_CHARACTERS]))
    for line in text.splitlines():
        if is_machine_line(line):
            # Prose between the lines of a log belongs to the log. A blank line or a closed block ends it.
            is_pasted = line != "$"
        elif not line.strip():
            is_pasted = False
        elif not is_pasted:
            kept.append(line)
    prose = "\n".join(kept)
    introduction = _INTRODUCTION.search(prose)
    return sentences_of(prose[: introduction.start()] if introduction else prose)


def _unless_passage(quoted: re.Match[str]) -> str:
    """A quoted name stays. Quoted sentences are someone else's."""
    return '"…"' if len(sentences_of(quoted[0])) > 1 else quoted[0]


def unquoted(sentence: str) -> str:
    """With a placeholder for each quotation, whose words say nothing of what the writer wants."""
    return _QUOTED.sub("X", sentence.replace("’", "'"))
