"""`./run test`. With --server, the suite runs on throw-away PostgreSQL, Redis and Celery."""

import os
import subprocess
import sys
from contextlib import nullcontext

from tests.support import services

arguments = sys.argv[1:]
# The suite never touches a real installation, whatever the shell says.
environment = {name: value for name, value in os.environ.items() if name not in services.INSTALLATION_VARIABLES}
# The tests start Python many times, and each start would compile Hakam again.
environment.pop("PYTHONDONTWRITEBYTECODE", None)
# Every core already has a worker, so the libraries' own threads would only spin.
environment |= dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "RAYON_NUM_THREADS"], "1")
with services.department_stack() if "--server" in arguments else nullcontext({}) as urls:
    command = [sys.executable, "-m", "pytest", *(each for each in arguments if each != "--server")]
    sys.exit(subprocess.call(command, env=environment | {f"HAKAM_TEST_{name}": url for name, url in urls.items()}))
