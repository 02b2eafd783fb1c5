"""Write the sample of this version's formats: `python -m tests.released.write_sample`, once a release."""

import json
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from byheart.version import VERSION
from tests.conftest import MODEL_DIR
from tests.machine import Machine, git, wait_for

REMOTE = "git@example.invalid:team/shop.git"
STATES = ("live", "waiting", "archived", "superseded", "trashed")
SOURCES = ("told", "captured", "imported", "pack", "conversation")
PURGED = "The staging door code is quokka-seven"
LONG = "# Runbook\n\n" + "\n\n".join(
    [
        *(f"Step {step}: check queue {step}, drain it, and note its depth in the log." for step in range(60)),
        "If the lighthouse beacon stays amber, rotate the signing certificate.",
    ]
)
FILES = {
    "billing.py": "def charge():\n    return 1\n",
    "CLAUDE.md": "# Rules\n\n- Run the linter before every commit\n- 提交信息一律使用英文书写\n",
    "expired.csv": "content,expires\nThe build server is down for a day,2020-01-31\n",
    "colours/palettes.csv": (
        "Name,Keywords\nHarbour,calm navy for finance\nOrchard,warm green for groceries\n"
    ),
    "specs/checkout/tasks.md": "- [x] 1. Draw the form\n- [ ] 2. Take the payment\n  - [ ] 2.1 退款流程\n",
}


def write_notes(memory, folder):
    memory.remember(
        "Invoices are stored in PostgreSQL",
        tags=["billing", "数据库"],
        type="decision",
        subject="invoices",
        abstract="Where invoices are",
        pinned=True,
        agent="planner",
        conversation="first",
    )
    memory.remember("部署之前必须先运行数据库迁移，否则服务无法启动", tags=["部署"], type="pitfall")
    memory.remember("Answer briefly, in plain words", scope="user", type="preference")
    memory.remember("The domain is paid for a long while", ttl="99y")
    memory.remember(LONG)
    edited = memory.remember("Releases are tagged on Mondays")["id"]
    memory.update_memory(edited, "Releases are tagged on Tuesdays", tags=["release"])
    memory.update_memory(edited, "Releases are tagged on Thursdays")
    old = memory.remember("The cache is Memcached")["id"]
    memory.remember("缓存已经改用 Redis", supersedes=[old])
    memory.archive([memory.remember("The old storefront was written in Perl")["id"]])
    memory.forget(memory.remember("午饭时间是十二点")["id"])
    memory.capture("From now on, always use pnpm instead of npm.")
    memory.capture("All endpoints must have a rate limit.")
    memory.import_file(folder / "CLAUDE.md")
    memory.import_file(folder / "expired.csv")
    memory.pack_add(folder / "colours")
    memory.save_turns([{"role": "user", "content": "My parcel goes to the harbour office"}], user="customer")
    purged = memory.remember(PURGED)["id"]
    memory.forget(purged, purge=True)
    return purged


def write_work(memory):
    memory.track("create", title="Totals are a cent off", content="Seen on refunds", tags=["billing"])
    memory.track("archive", issue_id=1, root_cause="Floats", solution="Count money in whole cents")
    memory.track("create", title="结账页面加载很慢", feature_id="checkout", files_changed=["billing.py"])
    memory.track("create", title="A false alarm")
    memory.track("delete", issue_id=3)
    memory.task("batch_create", feature_id="search", tasks=[{"title": "Index", "children": ["Stem", "分词"]}])
    memory.task("list", feature_id="checkout")
    memory.status(is_blocked=True, block_reason="Which currency?", current_task="结账", pending=["Refunds"])
    memory.graph(
        "batch",
        nodes=[{"name": "Ledger", "entity_type": "service", "description": "账本"}, {"name": "Gateway"}],
        edges=[{"source": "Gateway", "target": "Ledger", "relation": "writes_to"}],
    )
    memory.add_trigger(["billing"], about="money")


def write_findings(memory):
    for text in (
        "The request timeout is 30 seconds",
        "The request timeout is 90 seconds",
        "The worker pool size is 4",
        "The worker pool size is 16",
    ):
        memory.remember(text)
    wait_for(lambda: not memory.daemon_status()["pending"])
    memory.dismiss_findings([memory.audit(kind="conflict")["findings"][0]["id"]])


def readings(memory):
    """Calls, with the replies that a later version must still give. `here` ones do not leave the machine."""
    listings = [
        ("recall", {"scope": "everywhere", "state": state, "source": source, "top_k": 100, "details": True})
        for state in STATES
        for source in SOURCES
    ]
    notes = [each for name, given in listings for each in memory.call(name, **given)["memories"]]
    everywhere = [
        *listings,
        *(("history", {"memory_id": each["id"]}) for each in notes),
        *(("track", {"state": state, "brief": False}) for state in ("live", "archived", "trashed")),
        ("task", {"feature_id": "search"}),
        ("task", {"feature_id": "checkout"}),
        ("graph", {"action": "trace", "start": "Gateway", "direction": "down"}),
        ("pack_list", {}),
        ("list_tags", {"scope": "everywhere"}),
    ]
    here = [("status", {}), ("list_findings", {}), ("list_triggers", {}), ("injections", {})]
    return {
        reach: [
            {"operation": name, "given": given, "reply": memory.call(name, **given)} for name, given in calls
        ]
        for reach, calls in (("everywhere", everywhere), ("here", here))
    }


def write_sample(machine, sample):
    git(machine.project, "remote", "add", "origin", REMOTE)
    write_files(machine.project)
    git(machine.project, "add", ".")
    git(machine.project, "commit", "-m", "Start")
    with machine.api(machine.repository("blog")) as blog:
        blog.remember("Posts are written in Markdown")
    with machine.api() as memory:
        key = memory.sync_init(str(sample / "sync"))["key"]
        purged = write_notes(memory, machine.project)
        write_work(memory)
        write_findings(memory)
        event = {"session_id": "first", "cwd": str(machine.project), "prompt": "Where are invoices stored?"}
        memory.hook("prompt", "claude-code", json.dumps(event))
        memory.recall("when are releases tagged")
        memory.sync()
        for suffix in ("jsonl", "md", "csv"):
            memory.export_file(sample / f"export.{suffix}")
        facts = {"sync_key": key, "purged": purged, **readings(memory)}
        memory.backup_create()
    machine.stop()
    (sample / "facts.json").write_text(json.dumps(facts, ensure_ascii=False, indent=1), encoding="utf-8")
    shutil.copy(next(machine.data.glob("backups/*manual*")), sample / "backup.db")
    (sample / "data").mkdir()
    for name in ("byheart.db", "config.toml", "sync.json"):
        shutil.copy(machine.data / name, sample / "data")


def write_files(folder):
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8", newline="")


def anonymous(entry):
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    return entry


def main():
    target = Path(__file__).with_name(f"{VERSION}.tar.xz")
    if target.exists():
        sys.exit(f"{target} exists, and the sample of a release is never written again.")
    folder = Path(tempfile.gettempdir(), "byheart-sample")
    (folder / "sample" / "sync").mkdir(parents=True)
    machine = Machine(folder, MODEL_DIR)
    machine.env |= {"LOGNAME": "owner", "TZ": "UTC", "BYHEART_SYNC_SECONDS": "0"}
    try:
        write_sample(machine, folder / "sample")
        with tarfile.open(target, "w:xz") as archive:
            archive.add(folder / "sample", ".", filter=anonymous)
    finally:
        machine.stop()
        shutil.rmtree(folder)


if __name__ == "__main__":
    main()
