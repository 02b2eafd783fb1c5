"""Which projects a call reads from and writes to."""

from byheart.core.call import Call
from byheart.errors import InvalidInput
from byheart.memories.fields import ReadScope, WriteScope

NO_PROJECT = (
    "scope: no project is known for this client. Give `project`, its folder or name, or use scope 'user'."
)


def projects_to_read(call: Call, scope: ReadScope = "all") -> list[str | None] | None:
    """For `Filter.projects`. A caller with no project sees them all."""
    if scope == "user":
        return [None]
    if scope == "everywhere":
        return None
    if call.project is None:
        if scope == "project":
            raise InvalidInput(NO_PROJECT)
        return None
    return [*call.project_ids] if scope == "project" else [*call.project_ids, None]


def project_id_to_write(call: Call, scope: WriteScope = "project") -> str | None:
    """None is user scope, which is also where a caller with no project writes."""
    project = call.project_to_write() if scope == "project" else None
    return project.id if project else None


def project_id_to_move_to(call: Call, scope: WriteScope) -> str | None:
    """Unlike a new note, one that is moved never falls back to user scope."""
    project_id = project_id_to_write(call, scope)
    if scope == "project" and project_id is None:
        raise InvalidInput(NO_PROJECT)
    return project_id
