"""Numbered migrations. Those that are due follow a backup, and commit together or not at all."""

import sqlite3
from pathlib import Path

from byheart.errors import Unavailable
from byheart.store.sqlite import back_up, explained

MIGRATIONS = Path(__file__).with_name("migrations")


def scripts_in(folder: Path) -> dict[int, Path]:
    return {int(script.name.split("_")[0]): script for script in folder.glob("*.sql")}


def migrate(connection: sqlite3.Connection, store_file: Path, folder: Path = MIGRATIONS) -> None:
    scripts = scripts_in(folder)
    connection.execute("CREATE TABLE IF NOT EXISTS migrations (number INTEGER PRIMARY KEY)")
    applied = {number for (number,) in connection.execute("SELECT number FROM migrations")}
    if applied - scripts.keys():
        raise Unavailable(
            f"The store {store_file} was written by a newer byheart. Upgrade byheart to open it."
        )
    if not (due := sorted(scripts.keys() - applied)):
        return
    backup = back_up(connection, store_file, f"before-migration-{due[0]}") if applied else None
    steps = "".join(
        f"{scripts[number].read_text(encoding='utf-8')}\nINSERT INTO migrations VALUES ({number});"
        for number in due
    )
    try:
        with explained(store_file):
            connection.executescript(f"BEGIN IMMEDIATE; {steps} COMMIT;")
    except (sqlite3.Error, Unavailable) as error:
        connection.rollback()
        if backup:  # the store is as it was, and every call tries again
            backup.unlink()
        if isinstance(error, Unavailable):
            raise
        raise Unavailable(
            f"The upgrade of {store_file} failed and was undone: {error}. "
            "Please report it, and go back to the previous byheart."
        ) from error
