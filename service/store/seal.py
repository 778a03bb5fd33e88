"""The envelope around every record: a format byte, the payload, and a CRC-32 that also covers its field."""

import zlib

from service.store.keys import HashField

FORMAT = 1


class Damaged(Exception):
    """A stored record that cannot be trusted."""


def _checksum(field: HashField, body: bytes) -> bytes:
    return zlib.crc32(body, zlib.crc32(f"{field.key} {field.name} ".encode())).to_bytes(4, "big")


def seal(field: HashField, payload: bytes) -> bytes:
    body = bytes([FORMAT]) + payload
    return body + _checksum(field, body)


def is_sound(field: HashField, record: bytes | None) -> bool:
    return record is not None and record == seal(field, record[1:-4])


def unseal(field: HashField, record: bytes | None) -> bytes:
    if record is None or not is_sound(field, record):
        fault = "is missing" if record is None else "fails its checksum"
        raise Damaged(f"record {field.name} of {field.key} {fault}")
    return record[1:-4]
