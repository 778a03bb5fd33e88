"""Reading and writing records. Each is a format byte, a payload, and a CRC-32 that also covers its field."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence

from redis import Redis

from service.store.connection import run_script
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


# A key of another type is damage too, and would refuse every write.
_WRITE = """
if redis.call('TYPE', KEYS[1]).ok ~= 'hash' then redis.call('DEL', KEYS[1]) end
redis.call('HSET', KEYS[1], unpack(ARGV))
"""
# One command for any number of fields, since the client spends more on a command than Redis does on a read.
_READ = """
local found = {}
for i, key in ipairs(KEYS) do
  local record = redis.pcall('HGET', key, ARGV[i])
  if type(record) == 'table' then
    if not string.find(record.err, 'WRONGTYPE') then return record end
    record = ''
  end
  found[i] = record
end
return found
"""


def read(client: Redis, fields: Sequence[HashField]) -> list[bytes | None]:
    """The record in each field: None where there is none, and empty where its key is not a hash."""
    return list(run_script(client, _READ, [field.key for field in fields], [field.name for field in fields]))


def unsound(client: Redis, fields: Sequence[HashField]) -> dict[HashField, bytes | None]:
    """The fields whose record is missing or fails its checksum, with what they hold."""
    held = zip(fields, read(client, fields), strict=True)
    return {field: record for field, record in held if not is_sound(field, record)}


def write(client: Redis, records: Iterable[tuple[HashField, bytes]]) -> None:
    """A field's name and key decide its cards, so a new proof may always replace what it holds."""
    buckets: dict[str, list[str | bytes]] = defaultdict(list)
    for field, record in records:
        buckets[field.key] += field.name, record
    pipe = client.pipeline(transaction=False)
    for key, pairs in buckets.items():
        run_script(pipe, _WRITE, [key], pairs)
    pipe.execute()
