"""A secret given to any operation, in any argument or file, reaches no file."""

import json
import logging
import random
import string

import pytest

from benchmarks.privacy import is_touched, samples
from byheart import ByheartError
from byheart.core.dispatch import dispatch
from byheart.core.masking import MaskingFormatter
from byheart.core.operation import all_operations
from byheart.hooks.deferred import Deferred
from byheart.text.secrets import MOST_PASSES, mask_secrets
from tests.conftest import InProcess
from tests.install.scratch import save
from tests.machine import git, make_repository
from tests.sync.devices import remote_text

pytestmark = pytest.mark.sqlite_only
# These fetch a model, or move the sync elsewhere. Their arguments are names and places, not text.
NOT_WALKED = ("model_pull", "model_switch", "sync_init", "sync_join", "sync_leave", "sync_rotate")
# These go last, since they would switch off the later calls.
SWITCHES = ("hooks_mode", "hooks_off", "pause_hooks")
# An end user's ids are matched exactly, so they are kept as they are.
IDS = {"save_turns": ("user", "application", "agent", "conversation")}


class Secrets:
    """A new one for each use, so that a leak names its way in."""

    def __init__(self):
        self.uses = {}

    def __call__(self, use):
        body = "".join(random.Random(use).choices(string.ascii_lowercase + string.digits, k=36))
        self.uses[body] = use
        return f"ghp_{body}"

    def left_in(self, *texts):
        whole = b"".join(texts).lower()
        return sorted(use for body, use in self.uses.items() if body[:20].encode() in whole)


@pytest.fixture
def secret():
    return Secrets()


def all_bytes(memory):
    memory.app.service(Deferred).wait()
    return b"".join(path.read_bytes() for path in memory.app.settings.home.rglob("*") if path.is_file())


def filled(shape, text):
    """A value of this schema with the text wherever text can stand, or None."""
    if "enum" in shape:
        return None
    if shape.get("type") == "array":
        return (item := filled(shape["items"], text)) and [item]
    if shape.get("type") == "object" and "properties" not in shape:
        return {text: text}
    if shape.get("type") == "object":
        wanted = [*shape.get("required", ()), "tags", "subject", "description", "label", "abstract"]
        return {
            name: filled(shape["properties"][name], text) or "user"
            for name in wanted
            if name in shape["properties"]
        }
    return text if shape.get("type") == "string" else None


def plain_arguments(memory, operation, action, number):
    """Enough for the call to succeed, on records of its own."""
    ids = [
        memory.remember(f"Crate {number} of shelf {each}", tags=[f"t{number}"])["id"] for each in ("a", "b")
    ]
    name, properties = operation.name, operation.arguments.schema["properties"]
    known = {
        "ids": ids,
        "memory_id": ids[0],
        "old": f"t{number}",
        "tags": [f"t{number}"],
        "content": f"Text {number}",
    }
    known |= {
        "version": memory.history(ids[0])["versions"][0]["version"],
        "kind": "prompt",
        "to": "team",
        "number": 1,
    }
    needed = operation.arguments.schema.get("required", ())
    arguments = {each: known.get(each) or filled(properties[each], f"plain{number}") for each in needed}
    if name == "track":
        arguments |= (
            {"title": "Bug"}
            if action == "create"
            else {"issue_id": memory.track("create", title=f"Bug {number}")["issue_id"]}
        )
    if name == "task":
        plan = {"feature_id": f"f{number}", "tasks": [{"title": "Step"}]}
        arguments |= (
            plan
            if action == "batch_create"
            else {"task_id": memory.task("batch_create", **plan)["tasks"][0]["task_id"]}
        )
    if name == "graph" and action in ("add_node", "add_edge"):
        ends = [memory.graph("add_node", name=f"{each}{number}") and f"{each}{number}" for each in "xy"]
        arguments |= (
            {"name": f"z{number}"}
            if action == "add_node"
            else {"source": ends[0], "target": ends[1], "relation": "uses"}
        )
    if name in ("review", "compress"):
        arguments |= {"ids": ids[:1] if "compress" in (name, action) else ids}
    if name == "rename_project":
        arguments["old"] = str(memory.folder)
    return arguments | ({"action": action} if action else {})


def test_no_write_operation_lets_one_through(open_app, tmp_path, secret, monkeypatch):
    monkeypatch.setenv("BYHEART_SYNC_SECONDS", "0")
    memory = InProcess(open_app(tmp_path / "data", model="none"), make_repository(tmp_path / "shop"))
    memory.sync_init(str(tmp_path / "cloud"))
    errors, masked_by, number = [], set(), 0
    for name, operation in sorted(all_operations().items(), key=lambda each: each[0] in SWITCHES):
        properties = operation.arguments.schema["properties"]
        if operation.effect == "read" or name in NOT_WALKED:
            continue
        for action in properties.get("action", {}).get("enum", [None]):
            number += 1
            plain = plain_arguments(memory, operation, action, number)
            for argument in sorted(properties.keys() - {"path", "folder", *IDS.get(name, ())}):
                use = f"{name} {action} {argument}"
                if value := filled(properties[argument], f"From now on, use {secret(use)} here"):
                    try:
                        reply = dispatch(
                            memory.app, operation, plain | {argument: value}, memory.caller, key=use
                        )
                        masked_by |= {name} if "redacted" in reply else set()
                    except ByheartError as error:
                        errors.append(str(error).encode())
    memory.sync()
    leaked = secret.left_in(all_bytes(memory), remote_text(memory).encode(), *errors)
    assert not leaked
    assert masked_by >= {
        *(
            "remember",
            "remember_many",
            "update_memory",
            "edit_memory",
            "auto_save",
            "merge_memories",
            "compress",
        ),
        *(
            "track",
            "task",
            "status",
            "graph",
            "review",
            "rename_tag",
            "rename_project",
            "add_trigger",
            "save_turns",
        ),
    }


def test_nor_does_a_file(memory, tmp_path, secret):
    def each_line(*items):
        return "".join(json.dumps(each) + "\n" for each in items)

    memory.remember("Placeholder content", tags=["placeholder"], subject="Placeholder")
    memory.track("create", title="Placeholder title")
    memory.graph("add_node", name="Placeholder node", description="Placeholder")
    files = {
        "CLAUDE.md": f"# Use {secret('heading')}\n\n- Deploy with {secret('item')}\n",
        "sheet.csv": f"content,tags,subject,{secret('column')}\n"
        + ",".join(secret(f"cell {n}") for n in range(4)),
        "server.jsonl": each_line(
            {
                "type": "entity",
                "name": secret("entity"),
                "entityType": secret("kind"),
                "observations": [secret("seen")],
            }
        ),
        "peer.json": each_line({"memories": [{"content": secret("peer"), "tags": [secret("peer tag")]}]}),
        "USER.md": f"Has {secret('hermes')}\n§\nLikes tea\n",
    }
    for name in ("ours.jsonl", "ours.md", "ours.csv"):
        memory.export_file(tmp_path / name)
        files[name] = (
            (tmp_path / name)
            .read_text("utf-8")
            .replace("Placeholder", secret(name))
            .replace("placeholder", secret(name))
        )
    replies = [memory.import_file(save(tmp_path / "in" / name, text)) for name, text in files.items()]
    assert all("redacted" in each for each in replies)
    replies.append(memory.pack_add(save(tmp_path / "pack" / "rows.csv", files["sheet.csv"]).parent))
    save(memory.folder / "tasks.md", f"# Plan {secret('plan')}\n\n- [ ] Rotate {secret('task')}\n")
    save(
        memory.folder / "app.py",
        f'@route("/x/{secret("route")}")\ndef f(key="{secret("default")}"):\n'
        f'    """Use {secret("doc")}"""\n    g("{secret("call")}")\n',
    )
    save(memory.folder / "AGENTS.md", f"- Never deploy with {secret('rule')}\n")
    git(
        memory.folder,
        "remote",
        "add",
        "origin",
        f"https://me:{secret('remote')}@example.invalid/a?token={secret('query')}",
    )
    git(memory.folder, "add", "-A")
    git(memory.folder, "commit", "-m", f"Add {secret('commit')}")
    memory.task("batch_create", feature_id="keys", tasks=[{"title": "Rotate"}])
    for work in (
        memory.task,
        memory.audit,
        memory.briefing,
        lambda: memory.graph("build"),
        memory.backup_create,
    ):
        work()
    leaked = secret.left_in(all_bytes(memory), json.dumps(replies).encode())
    assert not leaked


def test_nor_a_conversation(memory, tmp_path, secret):
    memory.remember("Never run `make deploy` on a Friday.", type="pitfall")
    prompt = f"Can I run make deploy on a Friday with {secret('prompt')}? Always use {secret('wish')}."
    said = [("user", prompt), ("assistant", f"I fixed it. The cause was the key {secret('answer')}.")]
    lines = [{"type": role, "message": {"role": role, "content": text}} for role, text in said * 3]
    transcript = save(tmp_path / "chat.jsonl", "".join(json.dumps(each) + "\n" for each in lines))
    event = {"cwd": str(memory.folder), "transcript_path": str(transcript)}
    tool = {"tool_name": "Bash", "tool_input": {"command": f"make deploy KEY={secret('command')}"}}
    for kind, fields in {
        "prompt": {"prompt": prompt},
        "pre-tool": tool,
        "pre-compact": {},
        "stop": {},
    }.items():
        memory.hook(kind, "claude-code", json.dumps(event | fields | {"session_id": kind}))
    memory.recall(secret("search"))
    assert len(memory.injections()["injections"]) == 2
    assert "Friday with [redacted" in memory.briefing()["text"]
    assert not secret.left_in(all_bytes(memory))


def test_nor_the_log(secret):
    record = logging.makeLogRecord(
        {"msg": "It failed", "exc_info": (ValueError, ValueError(secret("log")), None)}
    )
    assert MaskingFormatter().format(record).endswith("ValueError: [redacted:github-token]")


def test_the_rates_hold():
    secrets, ordinary = (list(samples(f"tuning_{each}", draws=5)) for each in ("secrets", "ordinary"))
    assert sum(each.leaks for each in secrets) < 0.02 * len(secrets)
    assert not [each.text for each in ordinary if is_touched(each.text)]


def test_masks_that_uncover_each_other_do_not_take_a_pass_each():
    masked, _ = mask_secrets(("AKIA" + "A1" * 8 + ": a-") * 100)
    assert masked.count("[redacted") < 2 * MOST_PASSES
