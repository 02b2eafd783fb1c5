"""The time of an audit beside that of embedding 1,000 notes, and what rules add to a recall."""

import os
import random
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.audit_support import Memory, commit_all, scratch_memory
from benchmarks.corpus import Corpus
from benchmarks.options import work_parser
from byheart.governance.rules.overriding import mark_overridden
from byheart.memories.recalling import Asked
from byheart.search.embedder import THREADS, Embedder
from byheart.search.filter import Filter
from byheart.search.finding import newest
from byheart.store.database import batched
from byheart.text.language import is_english

FILES, FUNCTIONS, COMMITS, FILES_A_COMMIT = 5_000, 20, 200, 5
CODE_SHARE = 4  # one note in so many names a function and its file
FUNCTION = '''def {name}(order, options):
    """Work out step {step} of the order, and give its total."""
    lines = load(order, {step}, currency=options.currency)
    return total(line.price * line.count for line in lines if line.is_billed)


'''
RULES = """# Conventions
- Keep functions under 50 lines, and files under 500.
- Use pnpm, never npm.
- Interfaces are named `IXxxService`.
- 提交信息使用英文，标题不超过 72 个字符。
- Never push directly to main.
"""


def write_module(project: Path, number: int, renamed: int | None = None) -> None:
    path = project / "src" / f"area{number // 50}" / f"module{number}.py"
    path.parent.mkdir(parents=True, exist_ok=True)
    names = (f"{'process' if step == renamed else 'handle'}_{number}_{step}" for step in range(FUNCTIONS))
    path.write_text(
        "".join(FUNCTION.format(name=name, step=at) for at, name in enumerate(names)), encoding="utf-8"
    )


def build_repository(project: Path) -> None:
    """Each commit renames a function in a few files."""
    chance = random.Random(0)
    (project / "AGENTS.md").write_text(RULES, encoding="utf-8")
    for number in range(FILES):
        write_module(project, number)
    commit_all(project, "Start")
    for commit in range(COMMITS):
        for number in chance.sample(range(FILES), FILES_A_COMMIT):
            write_module(project, number, chance.randrange(FUNCTIONS))
        commit_all(project, f"Change {commit}")


def notes_of(corpus: Corpus, count: int) -> list[str]:
    chance, texts = random.Random(0), [note.content for note in corpus.notes(count)]
    for at in range(0, count, CODE_SHARE):
        number, step = chance.randrange(FILES), chance.randrange(FUNCTIONS)
        texts[at] += f" See `handle_{number}_{step}` in src/area{number // 50}/module{number}.py."
    return texts


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and of the processor, git's included."""
    started, before = time.perf_counter(), sum(os.times()[:4])
    work()
    return time.perf_counter() - started, sum(os.times()[:4]) - before


def embed(memory: Memory, texts: list[str]) -> None:
    """As the daemon does in bulk, without its writes: every note by one model, English ones by both."""
    lineup = memory.app.service(Embedder).lineup()
    assert lineup and lineup.english
    lineup.main.encode(texts, threads=THREADS)
    lineup.english.encode(list(filter(is_english, texts)), threads=THREADS)


def load(memory: Memory, texts: list[str]) -> None:
    for batch in batched(texts, 1000):
        memory("remember_many", notes=[{"content": each} for each in batch])
    memory.await_vectors()


def rule_cost(memory: Memory) -> float:
    """Microseconds for five hits that have been judged before."""
    call, hits = memory.new_call(), newest(memory.app, Filter(), 5)
    asked = Asked(None, Filter(), 5, False)
    mark_overridden(call, asked, hits)
    return timed(lambda: [mark_overridden(call, asked, hits) for _ in range(10_000)])[1] * 100


def main() -> None:
    parser = work_parser(__doc__)
    parser.add_argument("--data", type=Path, help="folder of evaluation sets, for the notes' texts")
    parser.add_argument("--sizes", nargs="+", type=int, default=[10_000])
    options = parser.parse_args()
    texts, held = notes_of(Corpus(options.data), max(options.sizes)), 0
    with scratch_memory(options.work) as (memory, project):
        build_repository(project)
        for size in sorted(options.sizes):
            load(memory, texts[held:size])
            held = size
            audit, embedding = timed(lambda: memory("audit")), timed(lambda: embed(memory, texts[:1000]))
            print(f"{size:,} notes: {memory('list_findings', limit=0).get('counts')}")
            for name, (wall, processor) in {"audit": audit, "embedding 1,000": embedding}.items():
                print(f"  {name}: {wall:.2f} s, {processor:.2f} s of processor time", flush=True)
        print(f"Rules add {rule_cost(memory):.0f} µs to a recall.")


if __name__ == "__main__":
    main()
