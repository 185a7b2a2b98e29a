"""The routes that give a file to save."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp
from typing import Literal

from litestar.background_tasks import BackgroundTask
from litestar.params import FromQuery
from litestar.response import File

from afflict.web.caller import Caller
from afflict.web.jobs import files
from afflict.web.jobs.access import Access
from afflict.web.routes.common import AnyRequest, MaybeText, Who, reads, service_of, while_wanted
from afflict.web.workers import Lane

_BYTES = "application/octet-stream"


async def _file(request: AnyRequest, caller: Caller, job: Callable[[Path, Access], str]) -> File:
    """The job writes to a path, and gives the name to save it under."""
    folder = Path(mkdtemp(dir=service_of(request).scratch))
    clear_up = partial(rmtree, folder, ignore_errors=True)
    path = folder / "file"
    try:
        name = await while_wanted(request, caller.run(Lane.SLOW, partial(job, path)))
    except BaseException:
        clear_up()
        raise
    return File(path, filename=name, media_type=_BYTES, background=BackgroundTask(clear_up))


@reads("/export", media_type=_BYTES)
async def export(
    request: AnyRequest,
    caller: Who,
    format: FromQuery[Literal["jsonl", "script", "csv", "html", "roster"]],
    against: MaybeText = None,
) -> File:
    """The log as a file to save. The GM may set the `html` report `against` another branch."""
    if against is not None:
        caller.must_hold_gms_link()
    return await _file(request, caller, partial(files.exported, format, against))


@reads("/backup", media_type=_BYTES)
async def backup(request: AnyRequest, caller: Who) -> File:
    """A whole copy of the log. For the GM."""
    caller.must_be_gm()
    return await _file(request, caller, files.backed_up)


HANDLERS = (export, backup)
