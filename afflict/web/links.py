"""The tokens in a campaign's links. They are kept in the user's own folder, never in the log."""

import secrets
from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile

import msgspec

from afflict.events.errors import AfflictError
from afflict.events.wording import folded
from afflict.reading.audience import GM, PLAYERS, Audience

_SEAT = "seat:"
_AUDIENCES = {"gm": GM, "players": PLAYERS}


def holder_of(audience: Audience) -> str:
    """The name under which a link is kept: `gm`, `players` or `seat:ann`."""
    if audience.seat is not None:
        return f"{_SEAT}{folded(audience.seat)}"
    return "gm" if audience.is_gm else "players"


def audience_of(holder: str) -> Audience:
    return _AUDIENCES.get(holder) or Audience(seat=holder.removeprefix(_SEAT))


def title_of(audience: Audience) -> str:
    if audience.seat is not None:
        return f"Seat {audience.seat}"
    return "GM" if audience.is_gm else "Players"


class Links:
    """The links of one campaign, which every server of that campaign shares.

    `fixed` tokens come from the environment, and take the place of the stored ones.
    """

    def __init__(self, folder: Path, key: str, fixed: Mapping[str, str]) -> None:
        self._file = folder / f"{key}.json"
        self.fixed = fixed

    @classmethod
    def before_campaign(cls, folder: Path, log: Path, fixed: Mapping[str, str]) -> "Links":
        """Until a campaign is begun, its links belong to the path where it will be."""
        return cls(folder, f"new-{sha256(bytes(log.resolve())).hexdigest()[:16]}", fixed)

    def pass_to(self, key: str) -> "Links":
        """Give these links to the campaign that has been begun, unless it has its own."""
        heir = Links(self._file.parent, key, self.fixed)
        heir._write(self._read() | heir._read())
        self._file.unlink(missing_ok=True)
        return heir

    def _read(self) -> dict[str, str]:
        try:
            return msgspec.json.decode(self._file.read_bytes(), type=dict[str, str])
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (OSError, msgspec.DecodeError) as error:
            raise AfflictError(
                f"cannot read the links in {self._file} ({error}); delete it to get new ones"
            ) from error

    def _write(self, tokens: dict[str, str]) -> None:
        folder = self._file.parent
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with NamedTemporaryFile(dir=folder, delete=False) as draft:  # Only its owner reads it.
                draft.write(msgspec.json.encode(tokens))
            Path(draft.name).replace(self._file)
        except OSError as error:
            raise AfflictError(f"cannot keep the links in {folder}: {error.strerror}") from error

    def tokens(self, audiences: Iterable[Audience]) -> dict[Audience, str]:
        """Each one's token. Whoever has none is given one."""
        holders = {audience: holder_of(audience) for audience in audiences}
        stored = self._read()
        if lacking := set(holders.values()) - stored.keys() - self.fixed.keys():
            stored |= {holder: secrets.token_urlsafe(24) for holder in lacking}
            self._write(stored)
        known = {**stored, **self.fixed}
        return {audience: known[holder] for audience, holder in holders.items()}

    def replace(self, audience: Audience) -> None:
        self._write(self._read() | {holder_of(audience): secrets.token_urlsafe(24)})

    def audience(self, token: str) -> Audience | None:
        """Whose token this is. The file is read each time, since another server may change it."""
        for holder, known in {**self._read(), **self.fixed}.items():
            if secrets.compare_digest(token.encode(), known.encode()):
                return audience_of(holder)
        return None
