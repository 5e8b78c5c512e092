"""Files that viewers show whole although a part that holds no pixel is damaged or missing."""

import hashlib
import io
import zlib

from PIL import Image

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
# What the picture depends on. Text, profiles and later frames are not read, so they need not be sound.
PNG_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND")
PNG_OPTIONAL_CHUNKS = (b"eXIf", b"pHYs")  # the rotation and the resolution, used where they are sound

JPEG_END = b"\xff\xd9"
# Bytes that a decoder takes for pixels if it still wants any: at once, or after whichever restart marker is due.
_NOISE = bytes(range(7, 250, 11))
_JPEG_FILLER = _NOISE + b"".join(bytes([0xFF, 0xD0 + restart]) + _NOISE for restart in range(8))


def bare_png(data: bytes) -> bytes:
    """The PNG without the chunks that the picture does not depend on."""
    kept, start, view = io.BytesIO(), len(PNG_SIGNATURE), memoryview(data)
    kept.write(PNG_SIGNATURE)
    while start < len(data):
        kind = data[start + 4 : start + 8]
        end = start + int.from_bytes(view[start : start + 4]) + 12  # the length, the kind and the checksum
        chunk = view[start:end]
        if kind in PNG_CHUNKS or (kind in PNG_OPTIONAL_CHUNKS and _is_sound(chunk)):
            kept.write(chunk)
        if kind == b"IEND" or not kind.isalpha():
            break
        start = end
    return kept.getvalue()


def _is_sound(chunk: memoryview) -> bool:
    return zlib.crc32(chunk[4:-4]) == int.from_bytes(chunk[-4:])


def ended_jpeg(data: bytes) -> bytes | None:
    """The JPEG with an end marker, or None if it lacks pixels too.

    Given the marker, a decoder paints whatever is missing grey. The file is whole if what follows it changes nothing.
    """
    data = data.removesuffix(JPEG_END[:1])
    try:
        whole = _pixel_digest(data + JPEG_END) == _pixel_digest(data + _JPEG_FILLER + JPEG_END)
    except OSError:
        return None
    return data + JPEG_END if whole else None


def _pixel_digest(jpeg: bytes) -> bytes:
    with Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as image:
        return hashlib.sha256(image.tobytes()).digest()
