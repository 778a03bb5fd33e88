"""Reading and writing the records of deals and proofs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import redis.asyncio
from redis import Redis

from service.store.keys import Place
from service.store.seal import is_sound

# A key of another type is damage too, and would refuse every write.
_HEAL = """
local kind = redis.call('TYPE', KEYS[1]).ok
if kind ~= 'hash' and kind ~= 'none' then redis.call('DEL', KEYS[1]) end
"""
_WRITE = _HEAL + "redis.call('HSET', KEYS[1], unpack(ARGV))"
_REPLACE = (
    _HEAL
    + """
if (redis.call('HGET', KEYS[1], ARGV[1]) or '') ~= ARGV[2] then return 0 end
redis.call('HSET', KEYS[1], ARGV[1], ARGV[3])
return 1
"""
)
# One command for any number of places, since the client spends more on a command than Redis does on a read.
_READ = """
local found = {}
for i, key in ipairs(KEYS) do
  local record = redis.pcall('HGET', key, ARGV[i])
  found[i] = type(record) == 'table' and '' or record
end
return found
"""


def _reading(client: Redis | redis.asyncio.Redis, places: Sequence[Place]) -> Any:
    return client.eval(_READ, len(places), *(key for key, _ in places), *(field for _, field in places))


def read(client: Redis, places: Sequence[Place]) -> list[bytes | None]:
    """The record at each place: None where there is none, and empty where its key cannot be read."""
    return list(_reading(client, places))


async def read_async(client: redis.asyncio.Redis, places: Sequence[Place]) -> list[bytes | None]:
    return list(await _reading(client, places))


def unsound(client: Redis, places: Sequence[Place]) -> dict[Place, bytes | None]:
    """The places whose record is missing or fails its checksum, with what they hold."""
    held = zip(places, read(client, places), strict=True)
    return {place: record for place, record in held if not is_sound(place, record)}


def write(client: Redis, records: Iterable[tuple[Place, bytes]]) -> None:
    """For practice deals and seeds, which a fresh proof may always replace."""
    buckets: dict[str, list[str | bytes]] = defaultdict(list)
    for (key, field), record in records:
        buckets[key] += field, record
    pipe = client.pipeline(transaction=False)
    for key, pairs in buckets.items():
        pipe.eval(_WRITE, 1, key, *pairs)
    pipe.execute()


def replace(client: Redis, place: Place, old: bytes | None, new: bytes) -> bool:
    """Write only if the place still holds `old`. Dailies are written this way, so a sound one stays."""
    return bool(client.eval(_REPLACE, 1, place.key, place.field, old or b"", new))
