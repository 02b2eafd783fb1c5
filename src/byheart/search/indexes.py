"""Which index a store gets."""

from byheart.core.app import App
from byheart.search.index import Index


def index_of(app: App) -> Index:
    return app.service(_open_index)


def _open_index(app: App) -> Index:
    if not app.store.member:
        return Index(app)
    from byheart.search.team_index import TeamIndex  # needs the extra `team`

    return TeamIndex(app)
