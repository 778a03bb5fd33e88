"""Every change of a batch's state, as Lua, so that each is atomic whatever dies around it.

All take the keys state, items, results, leases, unfinished and batches, and the batch's id as first argument.
"""

MAX_UNFINISHED = 32
KEEP_SECONDS = 7 * 24 * 3600
LEASE_SECONDS = 15
MAX_ATTEMPTS = 8
# Batches may fill this share of Redis's memory limit. The rest is for dailies, queues and buffers.
MEMORY_SHARE = 0.9

_PRELUDE = f"""
local state, items, results, leases, unfinished, batches = unpack(KEYS)
local id = ARGV[1]
local time = redis.call('TIME')
local now = time[1] + time[2] / 1e6
local lease_end = now + {LEASE_SECONDS}
local function get(field) return redis.call('HGET', state, field) end
local function is_open() return get('status') == 'queued' or get('status') == 'running' end
local function lapsed() return redis.call('ZRANGEBYSCORE', leases, '-inf', now, 'LIMIT', 0, 1)[1] end
local function has_unclaimed() return tonumber(get('next') or 0) < tonumber(get('chunks') or 0) end
local function close(status)
  redis.call('DEL', leases)
  redis.call('SREM', unfinished, id)
  redis.call('HSET', state, 'status', status, 'ended', time[1])
  for _, key in ipairs({{state, items, results}}) do redis.call('EXPIRE', key, {KEEP_SECONDS}) end
end
"""

# Arguments: the time after which it is too late, the plan's record, its chunks, its bytes, the bytes that other
# batches have yet to take, then the items' fields and values. It answers "stored" and the state, whether the batch is
# new or not, or else names what stood in the way.
CREATE = f"""{_PRELUDE}
if redis.call('EXISTS', state) == 1 then return {{'stored', redis.call('HGETALL', state)}} end
if now > tonumber(ARGV[2]) then return {{'late'}} end

-- A user who may not run INFO gets an error in place of the text, and goes without the estimate.
local memory = redis.pcall('INFO', 'memory')
local limit = type(memory) == 'string' and tonumber(string.match(memory, 'maxmemory:(%d+)')) or 0
if limit > 0 then
  local used = tonumber(string.match(memory, 'used_memory:(%d+)'))
  if used >= limit then return {{'full'}} end
  local free = math.floor(limit * {MEMORY_SHARE}) - used - ARGV[6]
  if tonumber(ARGV[5]) > free then return {{'too large', math.max(0, free)}} end
end
if redis.call('SCARD', unfinished) >= {MAX_UNFINISHED} then return {{'too many'}} end

-- A full Redis refuses only a script's first write, so that write is one that takes memory.
redis.call('HSET', state, 'status', 'queued', 'created', time[1], 'plan', ARGV[3], 'chunks', ARGV[4])
redis.call('UNLINK', items, results, leases)
if #ARGV > 6 then redis.call('HSET', items, unpack(ARGV, 7)) end
redis.call('SADD', unfinished, id)
redis.call('ZADD', batches, now, id)
return {{'stored', redis.call('HGETALL', state)}}
"""

HAS_WORK = f"""{_PRELUDE}
if not is_open() then redis.call('SREM', unfinished, id) return 0 end
return (lapsed() or has_unclaimed()) and 1 or 0
"""

CLAIM = f"""{_PRELUDE}
if not is_open() then return nil end
local chunk = lapsed()
if not chunk then
  if not has_unclaimed() then return nil end
  chunk = redis.call('HINCRBY', state, 'next', 1) - 1
end
if redis.call('HINCRBY', state, 'attempts:' .. chunk, 1) > {MAX_ATTEMPTS} then
  local cause = get('cause:' .. chunk) or 'its worker died or lost Redis'
  redis.call('HSET', state, 'error', 'chunk ' .. chunk .. ' failed {MAX_ATTEMPTS} times: ' .. cause)
  close('failed')
  return nil
end
redis.call('HSET', state, 'status', 'running', 'holder:' .. chunk, ARGV[2])
redis.call('ZADD', leases, lease_end, chunk)
return tonumber(chunk)
"""

RENEW = f"""{_PRELUDE}
if not is_open() or not redis.call('ZSCORE', leases, ARGV[2]) then return 0 end
redis.call('ZADD', leases, lease_end, ARGV[2])
return 1
"""

# Arguments: the holder, the cause.
RELEASE = f"""{_PRELUDE}
for _, chunk in ipairs(redis.call('ZRANGE', leases, 0, -1)) do
  if get('holder:' .. chunk) == ARGV[2] then
    redis.call('HSET', state, 'cause:' .. chunk, ARGV[3])
    redis.call('ZADD', leases, 0, chunk)
  end
end
"""

# Arguments: the chunk, its record, then verdicts and their counts. Only a chunk's first result counts.
COMMIT = f"""{_PRELUDE}
local chunk = ARGV[2]
if not is_open() or not redis.call('ZSCORE', leases, chunk) then return 0 end
redis.call('HSET', results, chunk, ARGV[3])
redis.call('ZREM', leases, chunk)
redis.call('HDEL', state, 'attempts:' .. chunk, 'cause:' .. chunk, 'holder:' .. chunk)
for i = 4, #ARGV, 2 do
  redis.call('HINCRBY', state, ARGV[i], ARGV[i + 1])
  redis.call('HINCRBY', state, 'done', ARGV[i + 1])
end
if not has_unclaimed() and redis.call('ZCARD', leases) == 0 then close('finished') end
return 1
"""

CANCEL = f"""{_PRELUDE}
if is_open() then close('cancelled') end
"""

FORGET = f"""{_PRELUDE}
redis.call('SREM', unfinished, id)
redis.call('ZREM', batches, id)
return redis.call('UNLINK', state, items, results, leases)
"""
