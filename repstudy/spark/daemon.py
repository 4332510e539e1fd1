"""The process that local Spark forks its Python workers from.

Spark puts its own zips and a jar at the head of the path. Every worker would compile PySpark from them
again, and every task would read their directories again; the installed PySpark is the same code.

PySpark also collects garbage after every task, and would go through all that has been imported each time.
"""

import gc
import sys


def _set_aside_imports() -> None:
    modules = 0

    def after_collection(phase: str, info: dict[str, int]) -> None:
        nonlocal modules
        if phase == "stop" and info["generation"] == 2 and len(sys.modules) > modules:
            modules = len(sys.modules)
            gc.freeze()

    gc.callbacks.append(after_collection)


if __name__ == "__main__":
    from importlib.machinery import PathFinder

    unzipped = [entry for entry in sys.path if not entry.endswith((".zip", ".jar"))]
    if PathFinder.find_spec("pyspark", unzipped) and PathFinder.find_spec("py4j", unzipped):
        sys.path[:] = unzipped
        sys.path_importer_cache.clear()

    _set_aside_imports()
    from pyspark import daemon

    daemon.manager()
