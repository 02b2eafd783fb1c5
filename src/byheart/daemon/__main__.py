"""`python -m byheart.daemon`, as clients start it."""

import gc
import os
import sys

if sys.platform != "win32" and os.fork():
    os._exit(0)  # the daemon is no client's child, so it survives one that kills its process tree
gc.disable()  # until the imports are done

from byheart.daemon.process import run  # noqa: E402

sys.exit(run(detached=True))
