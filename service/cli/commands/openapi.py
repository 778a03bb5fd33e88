"""`dealproof openapi`."""

from pathlib import Path

from service.api.app import openapi_json
from service.cli.output import writing


def openapi(*, out: Path | None = None) -> None:
    """
    Args:
        out: Write it to this file instead.
    """
    with writing(out) as stream:
        stream.write(openapi_json())
