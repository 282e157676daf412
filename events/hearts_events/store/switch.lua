#!lua
-- Puts rebuilt projections in place of the old, if the rebuild still holds its lock.
local meta, rebuilding = unpack(KEYS, 1, 2)
local holder, checkpoint, version = unpack(ARGV)
if redis.call('GET', rebuilding) ~= holder then return 0 end

for at = 3, #KEYS, 2 do
  redis.call('UNLINK', KEYS[at])
  if redis.call('EXISTS', KEYS[at + 1]) == 1 then redis.call('RENAME', KEYS[at + 1], KEYS[at]) end
end
redis.call('HSET', meta, 'checkpoint', checkpoint, 'version', version)
redis.call('DEL', rebuilding)
return 1
