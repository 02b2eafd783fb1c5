"""The one error tree. A message names the cause and the cure; each door only reports it."""

MAX_MESSAGE = 4000


class ByheartError(Exception):
    """Anything that byheart can explain to its user."""

    def __init__(self, message: str) -> None:
        """A message may quote a huge argument. Its cause and its cure stand at the two ends."""
        kept = MAX_MESSAGE // 8
        super().__init__(message if len(message) <= MAX_MESSAGE else f"{message[:kept]}…{message[-kept:]}")


class InvalidInput(ByheartError):
    """An argument is missing, misnamed, malformed or past a limit. Nothing was stored."""


class NotFound(InvalidInput):
    """An id or a name points to nothing."""


class Unavailable(ByheartError):
    """The daemon, the store or a model cannot be used at present."""


def error_named(kind: str, message: str) -> ByheartError:
    """The error that a daemon reported by its class name."""
    known = {error.__name__: error for error in (InvalidInput, NotFound, Unavailable)}
    return known.get(kind, ByheartError)(message)


def with_cure(error: OSError) -> str:
    """The system's complaint as a sentence, and the cure if there is a usual one."""
    import errno

    cures = {
        (errno.ENOSPC, errno.EDQUOT, errno.EFBIG): " Free some disk space and try again.",
        (errno.EROFS, errno.EACCES): " Make it and its folder readable and writable, and try again.",
        (errno.ENAMETOOLONG,): " Use a shorter path.",
    }
    return f"{error}." + "".join(cure for numbers, cure in cures.items() if error.errno in numbers)
