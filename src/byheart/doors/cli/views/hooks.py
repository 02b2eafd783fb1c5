"""The hooks' switches, triggers, log and waiting notes in a terminal."""

from collections.abc import Iterator

from byheart.doors.cli.rendering import Reply, Style, counted, indented, view


@view("briefing", "prompt_context")
def _context(reply: Reply, style: Style) -> Iterator[str]:
    yield reply.get("text", "Nothing would be given to an assistant.")


@view("hooks_status", "hooks_on", "hooks_off", "hooks_mode", "pause_hooks", "resume_hooks")
def _switches(reply: Reply, style: Style) -> Iterator[str]:
    if "paused_until" in reply:
        yield f"Hooks are {style.bold('paused')} until {reply['paused_until']}. See `byheart resume`."
    else:
        yield f"Hooks are {style.bold('on' if reply['on'] else 'off')} here."
    if reply["mode"] == "opt-in":
        yield "Opt-in mode: they work only where `byheart hooks on` was run."
    for switch in reply.get("switches", ()):
        copies = style.dim(" and its other copies") if "project" in switch else ""
        yield f"  {'on ' if switch['on'] else 'off'}  {switch.get('folder') or switch.get('project')}{copies}"


@view("list_triggers", "add_trigger", "remove_trigger")
def _triggers(reply: Reply, style: Style) -> Iterator[str]:
    for trigger in reply.get("triggers", ()):
        conditions = [f"{name} {trigger[name]}" for name in ("about", "path", "command") if name in trigger]
        number = style.bold(str(trigger["number"]))
        yield f"{number}  {' or '.join(conditions)} → {', '.join(trigger['tags'])}"
    if "triggers" not in reply:
        yield "No triggers. Add one: byheart trigger add --about debugging --tags pitfall"


@view("injections")
def _injections(reply: Reply, style: Style) -> Iterator[str]:
    for each in reply.get("injections", ()):
        facts = [each["at"], each.get("client"), each.get("project"), counted(each["tokens"], "token")]
        yield f"{style.bold(each['event'])}  {style.dim('  '.join(filter(None, facts)))}"
        if "prompt" in each:
            yield f"  > {each['prompt']}"
        for note in each.get("notes", ()):
            yield f"  {style.dim(note['id'])}  {note.get('title', '(erased)')}"
    if "injections" not in reply:
        yield "Nothing has been injected yet."


@view("waiting")
def _waiting(reply: Reply, style: Style) -> Iterator[str]:
    for memory in reply["memories"]:
        facts = [memory["date"], memory.get("agent"), memory.get("project", "user scope")]
        yield f"{style.bold(memory['id'])}  {style.dim('  '.join(filter(None, facts)))}"
        yield from indented([memory["content"]])
    if reply["total"]:
        yield style.dim(
            f"{counted(reply['total'], 'note')} waiting: byheart waiting approve|reject ID… or --all"
        )
    else:
        yield "No notes are waiting."


@view("approve_waiting")
def _approved(reply: Reply, style: Style) -> Iterator[str]:
    yield f"Approved {counted(len(reply['ids']), 'note')}."


@view("reject_waiting")
def _rejected(reply: Reply, style: Style) -> Iterator[str]:
    yield f"Moved {counted(len(reply['ids']), 'note')} to the trash."
