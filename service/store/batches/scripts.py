"""Every change of a batch's state, as Lua, so that each is atomic whatever dies around it.

All take the keys state, items, results, leases, unfinished and batches, and the batch's id as first argument.
Each answers its own result, and then the batch's status, rows, clearable rows and error if it has just ended it.
"""

MAX_UNFINISHED = 32
KEEP_SECONDS = 7 * 24 * 3600
LEASE_SECONDS = 15
MAX_ATTEMPTS = 8

_PRELUDE = f"""
local state, items, results, leases, unfinished, batches = unpack(KEYS)
local id = ARGV[1]
local time = redis.call('TIME')
local now = time[1] + time[2] / 1e6
local ended = {{}}
local function get(field) return redis.call('HGET', state, field) end
local function is_open() return get('status') == 'queued' or get('status') == 'running' end
local function lapsed() return redis.call('ZRANGEBYSCORE', leases, '-inf', now, 'LIMIT', 0, 1)[1] end
local function has_unclaimed() return tonumber(get('next') or 0) < tonumber(get('chunks') or 0) end
local function close(status, cause)
  redis.call('DEL', leases)
  redis.call('SREM', unfinished, id)
  redis.call('HSET', state, 'status', status, 'ended', time[1])
  if cause then redis.call('HSET', state, 'error', cause) end
  for _, key in ipairs({{state, items, results}}) do redis.call('EXPIRE', key, {KEEP_SECONDS}) end
  ended = redis.call('HMGET', state, 'status', 'done', 'clearable', 'error')
end
"""


def _script(body: str) -> str:
    return f"{_PRELUDE} local result = (function() {body} end)() return {{result or false, ended}}"


# Arguments: the time after which it is too late, the spec's record, its chunks, then the items' fields and records.
CREATE = _script(f"""
if redis.call('EXISTS', state) == 1 then return 'held' end
if now > tonumber(ARGV[2]) then return 'late' end
if redis.call('SCARD', unfinished) >= {MAX_UNFINISHED} then return 'full' end
-- A full Redis refuses only a script's first write, so that write is one that takes memory.
redis.call('HSET', state, 'status', 'queued', 'created', time[1], 'plan', ARGV[3], 'chunks', ARGV[4])
redis.call('UNLINK', items, results, leases)
for i = 5, #ARGV, 2 do redis.call('HSET', items, ARGV[i], ARGV[i + 1]) end
redis.call('SADD', unfinished, id)
redis.call('ZADD', batches, now, id)
return 'made'
""")

# If a chunk is free, it answers how many jobs have come for one so far.
NEXT_JOB = _script("""
if not is_open() then redis.call('SREM', unfinished, id) return nil end
if lapsed() or has_unclaimed() then return tonumber(get('jobs') or 0) end
""")

# Argument: the seconds that the lease lasts.
CLAIM = _script(f"""
if not is_open() then return nil end
redis.call('HINCRBY', state, 'jobs', 1)
local chunk = lapsed() or has_unclaimed() and redis.call('HINCRBY', state, 'next', 1) - 1
if not chunk then return nil end
if redis.call('HINCRBY', state, 'attempts:' .. chunk, 1) > {MAX_ATTEMPTS} then
  return close('failed', 'chunk ' .. chunk .. ' failed {MAX_ATTEMPTS} times: its worker died or lost Redis')
end
redis.call('HSET', state, 'status', 'running')
redis.call('ZADD', leases, now + ARGV[2], chunk)
return tonumber(chunk)
""")

# Arguments: the chunk, the record that the rows were added to, the new record, 1 if that is the whole chunk, then
# verdicts and their counts. If two workers went on from the same record, only the first counts.
COMMIT = _script("""
local chunk = ARGV[2]
if not is_open() or not redis.call('ZSCORE', leases, chunk) then return 0 end
if (redis.call('HGET', results, chunk) or '') ~= ARGV[3] then return 0 end
redis.call('HSET', results, chunk, ARGV[4])
if ARGV[5] == '1' then redis.call('ZREM', leases, chunk) else redis.call('ZADD', leases, now, chunk) end
redis.call('HDEL', state, 'attempts:' .. chunk)
for i = 6, #ARGV, 2 do
  redis.call('HINCRBY', state, ARGV[i], ARGV[i + 1])
  redis.call('HINCRBY', state, 'done', ARGV[i + 1])
end
if not has_unclaimed() and redis.call('ZCARD', leases) == 0 then close('finished') end
return 1
""")

# Arguments: the status, and for a failure, its cause.
END = _script("""
if is_open() then close(ARGV[2], ARGV[3]) end
""")

FORGET = _script("""
redis.call('SREM', unfinished, id)
redis.call('ZREM', batches, id)
return redis.call('UNLINK', state, items, results, leases)
""")
