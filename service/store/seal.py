"""The envelope around every record: a format byte, the payload, and a CRC-32 that also covers its place."""

import zlib

from service.store.keys import Place

FORMAT = 1


class Damaged(Exception):
    """A stored record that cannot be trusted."""


def _checksum(place: Place, body: bytes) -> bytes:
    return zlib.crc32(body, zlib.crc32(f"{place.key} {place.field} ".encode())).to_bytes(4, "big")


def seal(place: Place, payload: bytes) -> bytes:
    body = bytes([FORMAT]) + payload
    return body + _checksum(place, body)


def is_sound(place: Place, record: bytes | None) -> bool:
    return record is not None and record == seal(place, record[1:-4])


def unseal(place: Place, record: bytes | None) -> bytes:
    if record is None or not is_sound(place, record):
        fault = "is missing" if record is None else "fails its checksum"
        raise Damaged(f"record {place.field} of {place.key} {fault}")
    return record[1:-4]
