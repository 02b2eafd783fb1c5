"""The daemon's life: take the lock, open the doors, keep house, and leave when told or idle."""

import gc
import logging
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path

from filelock import FileLock, Timeout

from byheart.core.app import App, guarded
from byheart.core.extensions import at_start, hourly
from byheart.core.masking import MaskingFormatter
from byheart.core.operation import all_operations
from byheart.daemon.activity import Activity
from byheart.daemon.heap import Heap
from byheart.daemon.local import LocalServer
from byheart.daemon.network import Network
from byheart.errors import ByheartError, with_cure
from byheart.paths import LOG_FILE, data_folder, make_private_folders, run_file
from byheart.settings import Settings
from byheart.version import VERSION
from byheart.wire.lifecycle import CANNOT_START, DAEMON_LOCK, READY

TICK_SECONDS = 20
HOUR = 3600
log = logging.getLogger(__name__)


def run(*, detached: bool) -> int:
    # One small product at a time gains nothing from BLAS threads, which spin and cost memory.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # A search gives up the interpreter lock often, and must get it back soon from background work.
    sys.setswitchinterval(0.0002)
    gc.disable()
    try:
        settings = Settings.load()
        make_private_folders(str(settings.home))
        with FileLock(run_file(str(settings.home), DAEMON_LOCK), timeout=3, poll_interval=0.02):
            _serve(App(settings), detached)
    except Timeout:
        print("Another daemon holds this data folder. Run `byheart stop` first.", file=sys.stderr)
    except ByheartError as error:
        print(f"{CANNOT_START}: {error}", file=sys.stderr)
    except OSError as error:
        print(f"{CANNOT_START} in {data_folder()}: {with_cure(error)}", file=sys.stderr)
    return 1


def _serve(app: App, detached: bool) -> None:
    _start_log(app.settings.home / LOG_FILE, detached)
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    activity, heap = Activity(), Heap()
    network = Network(app, activity, stop)
    _start_loading_models(app)
    all_operations()
    local = LocalServer(app, network, activity, stop)
    log.info("byheart %s started as process %s, at %s", VERSION, os.getpid(), app.url)
    if detached:
        _report_ready()
    for job in at_start:
        threading.Thread(target=guarded, args=[partial(job, app)], daemon=True).start()
    network.start()
    threading.Thread(target=_keep_house, args=[app], daemon=True).start()
    idle_limit = app.settings.idle_minutes * 60
    while not stop.wait(min(TICK_SECONDS, idle_limit or TICK_SECONDS)):
        if not local.is_published() or 0 < idle_limit < activity.idle_seconds():
            break
        heap.trim_after_work()
    log.info("Stopping")
    app.close(lambda: _exit(local))


def _start_loading_models(app: App) -> None:
    """They load outside the interpreter lock, and so beside the imports that follow."""
    from byheart.search.embedder import warm_up  # NumPy must wait for the settings in `run`

    threading.Thread(target=guarded, args=[partial(warm_up, app)], daemon=True).start()


def _exit(local: LocalServer) -> None:
    """At once: clients send their unanswered requests again, to the next daemon."""
    with suppress(OSError):
        local.withdraw()
    os._exit(0)


def _keep_house(app: App) -> None:
    time.sleep(TICK_SECONDS / 4)
    while True:
        for job in hourly:
            guarded(partial(job, app))
        time.sleep(HOUR)


def _start_log(path: Path, detached: bool) -> None:
    os.umask(0o077)
    handlers: list[logging.Handler] = [
        RotatingFileHandler(path, maxBytes=2**20, backupCount=2, encoding="utf-8")
    ]
    if not detached:
        handlers.append(logging.StreamHandler())
    for handler in handlers:
        handler.setFormatter(MaskingFormatter("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=handlers)
    logging.getLogger("byheart").setLevel(logging.INFO)
    # The SDK's warnings quote malformed messages, which may hold secrets.
    logging.getLogger("mcp").setLevel(logging.ERROR)
    logging.captureWarnings(True)


def _report_ready() -> None:
    """Tell the client that started us, and let go of its pipe."""
    with suppress(OSError):
        print(f"\n{READY}", flush=True)
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for descriptor in (1, 2):
        os.dup2(nowhere, descriptor)
