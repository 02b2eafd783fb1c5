"""What arguments mean, for people. The tool list leaves these out, since a model pays for every word."""

from typing import Any

_MEANINGS = {
    "abstract": "A short form, for `brief` and the hooks",
    "after": "From this date or this long ago: 2027-01-31 or 7d",
    "agent": "The agent that wrote it",
    "application": "The application that wrote it, such as cursor",
    "before": "Up to this date or this long ago: 2027-01-31 or 7d",
    "brief": "Shorten each note",
    "clear_fields": "The names of fields to empty",
    "conversation": "The conversation that it came from",
    "dry_run": "Show what would happen, and change nothing",
    "feature_id": "The feature's name",
    "limit": "At most so many",
    "max_depth": "How many steps to follow",
    "max_tokens": "Fit the reply into so many tokens",
    "memory_id": "A note's id",
    "memory_ids": "Notes' ids",
    "offset": "Skip so many",
    "pinned": "Given at the start of every conversation",
    "relation": "Such as calls or imports",
    "start": "The name of a function, class, file or other node",
    "subject": "The one thing that a note is about",
    "supersedes": "The ids of notes that this one replaces",
    "tags": "Separated by commas",
    "top_k": "How many notes",
    "type": "Such as decision, pitfall or preference",
    "unused_days": "After how many days without a recall a note counts as unused",
    "user": "The person whom it was written for",
}


def meaning_of(argument: str, shape: dict[str, Any]) -> str:
    return str(shape.get("description") or _MEANINGS.get(argument, ""))
