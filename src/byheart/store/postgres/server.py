"""Reaching the server, and explaining its failures without ever quoting a password."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg import errors
from psycopg.conninfo import conninfo_to_dict

from byheart.errors import InvalidInput, Unavailable

Connection = psycopg.Connection[tuple[Any, ...]]
_DEFAULTS = {"connect_timeout": 3, "application_name": "byheart"}
_THIS_MACHINE = re.compile(r"localhost|127(\.\d+){3}|::1|[/@].*", re.IGNORECASE)
_NO_TLS = "Switch TLS on there or, on a network that you trust, end database_url with ?sslmode=disable"
_MALFORMED = (
    "database_url is not a PostgreSQL address. Write it as postgresql://NAME:PASSWORD@HOST:5432/DATABASE, "
    "with any @ / : % or space in the password percent-encoded."
)


class Server:
    def __init__(self, url: str) -> None:
        # The driver's own complaints quote the address. With a stray @ or /, it takes a password for a host.
        if not re.fullmatch(r"postgres(ql)?://([^@/]*@)?[^@/]*(/[^@?]*)?(\?.*)?", url.strip()):
            raise InvalidInput(_MALFORMED)
        try:
            given = conninfo_to_dict(url.strip())
        except (psycopg.ProgrammingError, UnicodeError):
            raise InvalidInput(_MALFORMED) from None
        if not re.fullmatch(r"[\d,]*", str(given.get("port", ""))):
            raise InvalidInput(_MALFORMED)
        host = given.get("host") or os.environ.get("PGHOST") or given.get("hostaddr") or "localhost"
        # Left to itself, the driver falls back on sending the notes in clear.
        privacy = (
            {} if _THIS_MACHINE.fullmatch(str(host)) or "PGSSLMODE" in os.environ else {"sslmode": "require"}
        )
        self._options: dict[str, Any] = _DEFAULTS | privacy | given | {"client_encoding": "utf8"}
        self.name = f"{host}:{given.get('port', 5432)}/{given.get('dbname', '')}"

    def connect(self) -> Connection:
        with self.explained():
            return psycopg.connect(autocommit=True, **self._options)

    def unreachable(self, symptom: str) -> Unavailable:
        if "does not support SSL" in symptom:
            return Unavailable(f"The team store {self.name} offers no encryption. {_NO_TLS}.")
        return Unavailable(
            f"The team store {self.name} cannot be used: {symptom}. Check the server, the network and "
            "database_url. byheart resumes by itself when it answers."
        )

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except (errors.LockNotAvailable, errors.DeadlockDetected):
            raise Unavailable(
                "Another member's long write holds the team store. Try again shortly."
            ) from None
        except (psycopg.OperationalError, errors.IdleInTransactionSessionTimeout) as error:
            raise self.unreachable(_first_line(error)) from None
        except errors.ReadOnlySqlTransaction:
            raise self.unreachable("it is read-only, as a replica is") from None
        except errors.RaiseException as error:
            raise Unavailable(_first_line(error)) from None
        except errors.InsufficientPrivilege as error:
            raise InvalidInput(
                f"The team store refused this, and nothing of it was stored: {_first_line(error)}. "
                "It may be another member's, or no longer shared with you: see `byheart team`."
            ) from None


def _first_line(error: psycopg.Error) -> str:
    return " ".join(str(error).partition("\n")[0].split()).rstrip(".")
