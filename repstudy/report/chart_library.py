"""The script that draws the page's charts."""

from contextlib import suppress
from importlib import metadata

import vl_convert
from platformdirs import user_cache_path

from repstudy.storage import Location


def chart_library() -> str:
    """Kept in the user's cache folder, if there is one, since bundling it takes seconds."""
    kept = Location.parse(user_cache_path("repstudy")) / f"charts-{metadata.version('vl-convert-python')}.js"
    with suppress(OSError):
        return kept.read_bytes().decode()
    script = vl_convert.javascript_bundle()  # type: ignore[call-arg]
    with suppress(OSError):
        kept.write_bytes(script.encode())
    return script
