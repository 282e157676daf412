#!lua
-- Writes a batch of rows and advances the checkpoint, unless someone else has moved it.
local meta, feed, rebuilding = unpack(KEYS, 1, 3)
local old, new, trim_below, sources = unpack(ARGV, 1, 4)
if redis.call('HGET', meta, 'checkpoint') ~= old then return 0 end

-- A failover may have undone entries that the rows were made from. Each is known by its second
-- field: an event's hash, or a change's seq.
local at = 5
for _ = 1, tonumber(sources) do
  local entry = redis.call('XRANGE', KEYS[tonumber(ARGV[at])], ARGV[at + 1], ARGV[at + 1])[1]
  if not entry or entry[2][4] ~= ARGV[at + 2] then return 0 end
  at = at + 3
end

while at <= #ARGV do
  local command, key, count = ARGV[at], KEYS[tonumber(ARGV[at + 1])], tonumber(ARGV[at + 2])
  redis.call(command, key, unpack(ARGV, at + 3, at + 2 + count))
  at = at + 3 + count
end
redis.call('HSET', meta, 'checkpoint', new)
-- A rebuild will go back to where the feed ended when it began.
if redis.call('EXISTS', rebuilding) == 0 then
  redis.call('XTRIM', feed, 'MINID', '~', trim_below)
end
return 1
