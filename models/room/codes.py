"""The join code and the presenter's key, and the signed cookies that stand for them afterwards."""

import hmac
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from models.errors import InputError
from models.home import HOST
from models.room import store

_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # no two look alike on a projector; 16 of them hold 79 bits


@dataclass(frozen=True)
class Codes:
    join: str
    presenter: str
    secret: str  # signs the cookies; never renewed, so a guest who joins again is still the same guest

    def admit(self, join: str, presenter: str, cookies: Mapping[str, str]) -> dict[str, str]:
        """The cookies that a right code or key earns. A wrong one earns none."""
        if _same(presenter, self.presenter):
            return {self._cookie("presenter"): self._sign("presenter", self.presenter)}
        if not _same(re.sub(r"[\s-]", "", join.lower()), self.join.replace("-", "")):
            return {}
        guest = self._guest(cookies) or f"guest-{secrets.token_hex(12)}"
        signatures = self._sign("guest", guest), self._sign("joined", guest, self.join)
        return {self._cookie("guest"): ".".join([guest, *signatures])}

    def holder(self, cookies: Mapping[str, str]) -> str | None:
        """Whose cookies these are, if they were earned with today's code or key."""
        if _same(cookies.get(self._cookie("presenter"), ""), self._sign("presenter", self.presenter)):
            return HOST
        guest, joined = self._guest(cookies), cookies.get(self._cookie("guest"), "").rpartition(".")[2]
        return guest if guest and _same(joined, self._sign("joined", guest, self.join)) else None

    def has_joined(self, cookies: Mapping[str, str]) -> bool:
        """Whether these cookies were earned with any join code, today's or an earlier one."""
        return self._guest(cookies) is not None

    def _guest(self, cookies: Mapping[str, str]) -> str | None:
        guest, signature, *_ = (cookies.get(self._cookie("guest"), "") + ".").split(".")
        return guest if _same(signature, self._sign("guest", guest)) else None

    def _cookie(self, role: str) -> str:
        """Browsers share cookies between ports, so each store has names of its own."""
        return f"overfitlab-{role}-{self._sign('name')[:8]}"

    def _sign(self, *words: str) -> str:
        return hmac.new(self.secret.encode(), "\n".join(words).encode(), "sha256").hexdigest()[:32]


_CODES = store.Document(
    "codes",
    lambda saved: Codes(**{name: text.strip() for name, text in saved.items()}) if saved else None,
    "The room’s saved codes are damaged. Start with --new-codes to replace them.",
)
# By database. A server goes on with the codes that it knows, so that a failing store shuts nobody out.
_known: dict[Path, Codes] = {}


def current() -> Codes:
    """Made on first use, and kept from then on."""
    database = store.database()
    try:
        _known[database] = _CODES.read() or renew()
    except InputError:
        if database not in _known:
            raise
    return _known[database]


def renew(*, join: bool = False, presenter: bool = False) -> Codes:
    """Whoever came in with a replaced code is shut out until they have the new one."""
    _CODES.discard_if_damaged()
    with _CODES.edit() as codes:
        if not codes and (known := _known.get(store.database())):
            codes.update(vars(known))
        if join or not codes:
            groups = ("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(4))
            codes["join"] = "-".join(groups)
        if presenter or "presenter" not in codes:
            codes["presenter"] = secrets.token_hex(16)
        codes.setdefault("secret", secrets.token_hex(32))
    _known[store.database()] = renewed = Codes(**codes)
    return renewed


def replace_join_code(shown: str) -> None:
    """Only the code that the presenter saw, so that a repeated press does not replace its successor."""
    if current().join == shown:
        renew(join=True)


def _same(given: str, right: str) -> bool:
    return hmac.compare_digest(given.encode(), right.encode())
