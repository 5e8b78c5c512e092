"""The keys of a JSON body that the gateway reads. The rest stays unparsed: it may hold millions of numbers."""

import base64
import binascii
import io
import re
from dataclasses import dataclass
from typing import TypeVar

import msgspec

from unchart.schema.errors import InvalidInput
from unchart.schema.options import without_bom
from unchart_service.uploads.spool import Part

Value = TypeVar("Value")

IMAGE_KEYS = ("image", "url")
BATCH_KEYS = ("urls", "prefix")

_DATA_URL = re.compile(rb"\Adata:[^,]{0,200};base64,", re.IGNORECASE)
_URL_SAFE = bytes.maketrans(b"-_", b"+/")


@dataclass(frozen=True)
class Envelope:
    keys: dict[str, msgspec.Raw]

    @classmethod
    def of(cls, part: Part) -> "Envelope":
        body = without_bom(part.read())
        if body[:1000].lstrip()[:1] == b"[":
            return cls({})
        return cls(_decoded(body, dict[str, msgspec.Raw], "The body"))

    def given(self, name: str) -> bool:
        return name in self.keys and not (len(self.keys[name]) == 4 and bytes(self.keys[name]) == b"null")

    def text(self, name: str) -> str:
        return _decoded(self.keys[name], str, f"'{name}'") if self.given(name) else ""

    def texts(self, name: str) -> list[str]:
        return _decoded(self.keys[name], list[str], f"'{name}'")

    def only_of(self, inputs: tuple[str, ...], others: tuple[str, ...]) -> str:
        """The one of `inputs` that is given. A key that is neither one of those nor of the `others` is refused."""
        wanted = " or ".join(f"'{name}'" for name in inputs)
        if unknown := sorted(self.keys.keys() - {*inputs, *others}):
            raise InvalidInput(f"Unknown key '{unknown[0][:40]}'. Give {wanted}, and put options in 'options'.")
        given = [name for name in inputs if self.given(name)]
        if len(given) != 1:
            raise InvalidInput(f"The JSON body must have either {wanted}. Give one, or send a multipart form.")
        return given[0]

    def image(self, filename: str | None) -> Part:
        """The key `image`, as if its file had been uploaded."""
        digits = self.text("image").encode(errors="replace")
        digits = _DATA_URL.sub(b"", digits, 1)
        digits = digits.translate(_URL_SAFE, b" \t\r\n")
        try:
            data = base64.b64decode(digits + b"=" * (-len(digits) % 4), validate=True)
        except binascii.Error:
            raise InvalidInput(
                "'image' is neither base64 nor a data URL. Encode the file, give a 'url', or send a multipart form."
            ) from None
        return Part(io.BytesIO(data), "image", filename, 0, len(data))


def _decoded(text: str | bytes | msgspec.Raw, form: type[Value], what: str) -> Value:
    try:
        return msgspec.json.decode(text, type=form)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InvalidInput(f"{what} is not the JSON that this route takes: {error}.") from None
