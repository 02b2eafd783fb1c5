"""Which store a data folder uses: its own file, or a team's database."""

from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from byheart.errors import Unavailable
from byheart.store import clock
from byheart.store.database import STORE_FILE, Store


def open_store(home: Path, database_url: str | None) -> Store:
    if not database_url:
        store = Store(home / STORE_FILE)
        clock.resume(_last_write(store))
        return store
    require_driver()
    from byheart.store.postgres.store import TeamStore

    return TeamStore(home / STORE_FILE, database_url)


def _last_write(store: Store) -> float:
    with suppress(Unavailable):  # a damaged store must still open, to be repaired
        [(instant,)] = store.query(
            "SELECT COALESCE(MAX(updated_at), 0) FROM memories WHERE id IN"
            " (SELECT entity_id FROM changes WHERE entity = 'memories' ORDER BY position DESC LIMIT 20)"
        )
        return float(instant)
    return 0


def require_driver() -> None:
    if not find_spec("psycopg"):
        from byheart.extras import install_command

        raise Unavailable(
            f"A team store needs its driver. Unset database_url, or run:\n  {install_command('team')}"
        )
