"""The store on PostgreSQL: one member's view of a database that many daemons write."""

import select
import socket
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psycopg
from psycopg import errors
from psycopg.sql import SQL, Identifier

from byheart.errors import ByheartError, Unavailable
from byheart.files import write_private
from byheart.store.database import IDLE_READERS, Reader, Row, Store, new_id
from byheart.store.postgres.link import Link
from byheart.store.postgres.schema import NUMBERS, TAKE_TURN
from byheart.store.postgres.server import Connection, Server

DEVICE_FILE = "team-device"
PULSE_SECONDS = 1.0
SILENCE_SECONDS = 5.0
# A plan is kept for the connection's life, so one made while a table was small must still use its indexes.
_SESSION = "SET search_path = {}, byheart; SET enable_seqscan = off; SET jit = off; SET lock_timeout = '60s'"
# Writers take turns, so positions in the change log are in commit order. One who falls silent loses theirs.
_TURN = (
    f"SET LOCAL idle_in_transaction_session_timeout = '30s'; {TAKE_TURN};"
    f" SELECT require_schema({len(NUMBERS)}); NOTIFY byheart"
)


class TeamStore(Store):
    """`path` is where this member's own file is, if they have one."""

    _writer: Link

    def __init__(self, path: Path, url: str) -> None:
        self.server = Server(url)
        self._links: set[Link] = set()
        self._idle: list[Link] = []
        self._outage = ""
        self._closed = threading.Event()
        super().__init__(path)

    @property
    def place(self) -> str:
        return self.server.name

    def _open(self) -> None:
        self.device = _device_at(self.path.with_name(DEVICE_FILE))
        try:
            self.execute("INSERT INTO devices VALUES (?, 0, 0) ON CONFLICT DO NOTHING", [self.device])
        except BaseException:
            self.close()
            raise
        threading.Thread(target=self._listen, daemon=True).start()

    @contextmanager
    def _writing(self, durable: bool) -> Iterator[None]:
        with self._link() as self._writer:
            self._writer.wire.execute("BEGIN ISOLATION LEVEL READ COMMITTED")
            self._writer.before_shared_tables = _TURN
            yield
            # After a statement that failed, a bare COMMIT would undo everything without a word.
            self._writer.wire.execute("SELECT; COMMIT")

    @contextmanager
    def snapshot(self) -> Iterator[Reader]:
        with self._link() as link:
            link.wire.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield link
            link.wire.commit()  # a rollback would make the driver forget its prepared statements

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[Row]:
        """One statement is a snapshot by itself, which saves two round trips."""
        if self._writing_thread == threading.get_ident():
            return super().query(sql, parameters)
        with self._link() as link:
            return list(link.rows(sql, parameters))

    def query_in(self, sql: str, keys: Iterable[Any], parameters: Sequence[Any] = ()) -> list[Row]:
        if self._writing_thread == threading.get_ident():
            return super().query_in(sql, keys, parameters)
        with self._link() as link:
            return list(link.rows_in(sql, keys, parameters))

    # One member may have several devices, each with its own model.
    def meta(self, name: str) -> Any:
        return super().meta(f"{self.device}:{name}")

    def set_meta(self, name: str, value: Any) -> None:
        super().set_meta(f"{self.device}:{name}", value)

    def _disconnect(self) -> None:
        self._closed.set()
        self._cut("byheart is stopping")

    @contextmanager
    def _link(self) -> Iterator[Link]:
        if self._closed.is_set():
            raise Unavailable("The team store is closed, since byheart is stopping.")
        if self._outage:
            raise Unavailable(self._outage)
        with self.server.explained():
            link = self._idle_link() or self._connect()
            try:
                yield link
            except BaseException:
                with suppress(psycopg.OperationalError):
                    link.wire.rollback()
                raise
            finally:
                link.before_shared_tables = ""
                if link.wire.closed or self._outage or len(self._idle) > IDLE_READERS:
                    self._drop(link)
                else:
                    self._idle.append(link)

    def _idle_link(self) -> Link | None:
        with suppress(IndexError):
            while link := self._idle.pop():
                # An idle connection has something to say only if the server has ended it.
                if not select.select([link.wire], [], [], 0)[0]:
                    return link
                self._drop(link)
        return None

    def _connect(self) -> Link:
        link = Link(self.server.connect())
        self._links.add(link)
        try:
            self.member, home = _introduce(link.wire, self.server)
            link.wire.execute(SQL(_SESSION).format(Identifier(home)))
        except BaseException:
            self._drop(link)
            raise
        return link

    def _drop(self, link: Link) -> None:
        self._links.discard(link)
        link.wire.close()

    def _cut(self, symptom: str) -> None:
        """Calls that wait for the server end now, and new ones fail at once."""
        self._outage = str(self.server.unreachable(symptom))
        for link in list(self._links):
            with (
                suppress(OSError, psycopg.OperationalError),
                socket.socket(fileno=socket.dup(link.wire.fileno())) as end,
            ):
                end.shutdown(socket.SHUT_RDWR)
        while self._idle_link():
            pass

    def _listen(self) -> None:
        while not self._closed.is_set():
            try:
                with self.server.explained():
                    self._follow(self._connect())
            except ByheartError as error:
                self._outage = str(error)
                self._closed.wait(PULSE_SECONDS / 2)

    def _follow(self, link: Link) -> None:
        """Hear of every commit. Each round asks something, to notice a server that has fallen silent."""
        try:
            link.wire.execute("LISTEN byheart")
            self._outage = ""
            self._announce()
            while not self._closed.is_set():
                alarm = threading.Timer(SILENCE_SECONDS, self._cut, ["it has stopped answering"])
                alarm.daemon = True
                alarm.start()
                try:
                    link.wire.execute(f"SELECT require_schema({len(NUMBERS)})")
                finally:
                    alarm.cancel()
                for news in link.wire.notifies(timeout=PULSE_SECONDS):
                    if news.pid not in self._own_processes():
                        self._announce()
        finally:
            self._drop(link)

    def _own_processes(self) -> set[int]:
        return {link.process for link in list(self._links)}

    def _announce(self) -> None:
        self.commits += 1
        for listener in self.on_news:
            listener()


def _introduce(wire: Connection, server: Server) -> tuple[str, str]:
    """The member's name and home."""
    try:
        [(name, home)] = wire.execute("SELECT * FROM byheart.introduce(%s)", [len(NUMBERS)])
    except errors.InvalidSchemaName:
        raise Unavailable(
            f"The database {server.name} is not set up. Its administrator runs `byheart database setup`."
        ) from None
    return name, home


def _device_at(path: Path) -> str:
    if not path.exists():
        write_private(path, new_id())
    return path.read_text(encoding="utf-8")
