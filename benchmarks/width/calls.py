"""The everyday calls, and a reason for each operation that is neither one of them nor a job."""

from collections.abc import Callable
from typing import Any, NamedTuple

from benchmarks.width.inputs import ADDED, Inputs

Arguments = dict[str, Any]


class Everyday(NamedTuple):
    operation: str
    variant: str = ""
    arguments: Callable[[Inputs], Arguments] = lambda _: {}

    @property
    def label(self) -> str:
        return f"`{self.operation}` {self.variant}".strip()


def _fixed(operation: str, variant: str, **arguments: Any) -> Everyday:
    return Everyday(operation, variant, lambda _: arguments)


def _action(operation: str, action: str, rest: Callable[[Inputs], Arguments] = lambda _: {}) -> Everyday:
    return Everyday(operation, action, lambda new: {"action": action, **rest(new)})


RECALL = Everyday("recall", "", lambda new: {"query": new.query()})
MEMORIES = [
    Everyday("recall", "the newest"),
    Everyday("recall", "by tag", lambda new: {"tags": [new.tag()]}),
    _fixed("recall", "by date", after="90d", before="60d"),
    Everyday("recall", "by ids", lambda new: {"ids": [new.note(), new.note()]}),
    Everyday("recall", "a query within a tag", lambda new: {"query": new.query(), "tags": [new.tag()]}),
    Everyday("recall", "everywhere", lambda new: {"query": new.query(), "scope": "everywhere"}),
    Everyday("recall", "with related notes", lambda new: {"query": new.query(), "related": True}),
    Everyday("remember", "", lambda new: {"content": new.text(), "tags": [ADDED]}),
    Everyday("auto_save", "", lambda new: {"preferences": [new.title()], "extra_tags": [ADDED]}),
    Everyday("update_memory", "text", lambda new: {"memory_id": new.note(), "content": new.text()}),
    Everyday("update_memory", "tags", lambda new: {"memory_id": new.note(), "tags": [new.tag(), new.tag()]}),
    Everyday("forget", "", lambda new: {"memory_id": new.note()}),
    Everyday("forget", "by tag", lambda new: {"tags": [new.rare_tag()]}),
    Everyday("restore", "", lambda new: {"memory_id": new.forgotten_note()}),
    Everyday("history", "", lambda new: {"memory_id": new.note()}),
    Everyday("save_turns", "", lambda new: {"turns": [{"role": "user", "content": new.title()}]}),
    Everyday("recall_turns", "", lambda new: {"query": new.query()}),
]
WORK = [
    Everyday("status", "read"),
    Everyday("status", "write", lambda new: {"next_step": new.title()}),
    Everyday("approve"),
    _action("track", "create", lambda new: {"title": new.title()}),
    Everyday("track", "create, as long as a note", lambda new: {"action": "create", "title": new.text()}),
    _action("track", "update", lambda new: {"issue_id": 2, "root_cause": new.text()}),
    _action("track", "archive", lambda new: {"issue_id": new.issue(), "solution": new.title()}),
    _action("track", "delete", lambda new: {"issue_id": new.issue()}),
    _action("track", "list"),
    _action("task", "batch_create", lambda new: {"feature_id": new.name(), "tasks": list("abcde")}),
    _action("task", "update", lambda new: new.task()),
    _action("task", "list"),
    _action("graph", "trace", lambda new: {"start": new.function()}),
    _action("graph", "query", lambda new: {"name": new.function()[:6]}),
    _action("graph", "add_node", lambda new: {"name": new.name(), "description": new.title()}),
    Everyday("note_entities", "", lambda new: {"memory_id": new.note()}),
]
CARE = [
    _action("review", "overview"),
    _action("review", "skills"),
    *map(Everyday, ("profile", "list_tags", "list_projects", "list_findings", "waiting")),
    Everyday("archive", "", lambda new: {"ids": [new.note()]}),
    Everyday("restore_memories", "", lambda new: {"ids": [new.forgotten_note()]}),
    Everyday("change_memories", "", lambda new: {"ids": [new.note(), new.note()], "add_tags": [new.tag()]}),
    Everyday("merge_memories", "", lambda new: {"ids": [new.added_note(), new.added_note()]}),
    Everyday("compress", "", lambda new: {"ids": [new.note()], "abstract": new.title()}),
    Everyday("rename_tag", "of two notes", lambda new: {"old": new.rare_tag(), "new": new.tag()}),
    Everyday("undo", "", lambda new: {"change": new.memory.archive([new.note()])["undo"]}),
    *map(Everyday, ("daemon_status", "hooks_status", "injections", "list_triggers", "sync_status")),
    *map(Everyday, ("backup_list", "pack_list", "model_list", "model_current")),
]
HOOKS = [
    *(
        Everyday("hook", kind, lambda new, kind=kind: new.event(kind))
        for kind in ("session-start", "prompt", "pre-compact", "stop")
    ),
    Everyday("hook", "pre-tool, a command", lambda new: new.event("pre-tool")),
    Everyday("hook", "pre-tool, an edit", lambda new: new.event("pre-tool", edits=True)),
    Everyday("briefing"),
    Everyday("prompt_context", "", lambda new: {"prompt": new.query()}),
    Everyday("capture", "", lambda new: {"message": new.query()}),
]
BROWSING = [
    Everyday("browse_memories", "first page"),
    _fixed("browse_memories", "most used", sort="most_used", limit=10),
    Everyday("browse_memories", "search", lambda new: {"query": new.query()}),
    Everyday("read_memory", "", lambda new: {"memory_id": new.note()}),
    Everyday("edit_memory", "", lambda new: {**new.version(), "content": new.text()}),
    Everyday("memory_network", "around a note", lambda new: {"around": [new.note()]}),
    *map(Everyday, ("pulse", "memory_statistics", "recent_changes", "working_copies")),
]
EVERYDAY = [*MEMORIES, *WORK, *CARE, *HOOKS, *BROWSING]

TIMED_AS = {
    "overview": "review",
    "skills": "review",
    "merge_tags": "rename_tag",
    "delete_tags": "rename_tag",
    "restore_version": "restore",
    **dict.fromkeys(("approve_waiting", "reject_waiting", "apply_findings", "dismiss_findings"), "archive"),
    **dict.fromkeys(("pack_add", "pack_update"), "import_file"),
    **dict.fromkeys(("pack_remove", "forget_turns"), "forget"),
}
NOT_TIMED = {
    "They change one setting, name or file": """hooks_mode hooks_off hooks_on pause_hooks resume_hooks
        add_trigger remove_trigger archive_skill restore_skill set_password sign_in_link rename_project""",
    "They fetch a model, or embed every note": "model_pull model_switch",
    "They need a second device": "sync_join sync_leave sync_rotate sync_exclude sync_include sync_conflicts",
    "They need a team's server": "team team_copy team_join team_share team_unshare",
    "They rewrite the whole store, and writes must wait": "backup_restore repair",
}
