#!lua
-- Writes a batch of rows and advances the checkpoint, unless someone else has moved it.
local meta, feed, rebuilding = unpack(KEYS, 1, 3)
local old, new, trim_below = unpack(ARGV, 1, 3)
if redis.call('HGET', meta, 'checkpoint') ~= old then return 0 end

local at = 4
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
