#!lua
-- Appends to one table, if it is as the caller last saw it.
-- The header makes Redis refuse the whole script when it is out of memory. A script does not
-- roll back, so nothing is written until all that could fail has been checked.
local events, private, commands, feed, index = unpack(KEYS)
local table_id, command, fingerprint, version, head, old_private, new_private, keep_seconds =
  unpack(ARGV, 1, 8)

local done = redis.call('HGET', commands, command)
if done then return {'repeated', done} end

-- The version alone is not enough: after a restore, the same version can have another past.
local last = redis.call('XREVRANGE', events, '+', '-', 'COUNT', 1)[1]
if last then
  if last[1] ~= version .. '-0' or last[2][4] ~= head then return {'conflict'} end
elseif version ~= '0' then
  return {'conflict'}
end
if (redis.call('GET', private) or '') ~= old_private then return {'conflict'} end
-- Each of these fails on a key of the wrong type.
redis.call('XLEN', feed)
redis.call('LLEN', index)

local seq = tonumber(version)
for at = 9, #ARGV, 3 do
  seq = seq + 1
  redis.call('XADD', events, seq .. '-0', 'e', ARGV[at], 'h', ARGV[at + 1], 'o', ARGV[at + 2])
end
if new_private ~= old_private then redis.call('SET', private, new_private) end
if not last then redis.call('RPUSH', index, table_id) end
if #ARGV > 8 or new_private ~= old_private then
  redis.call('XADD', feed, '*', 'table', table_id, 'seq', version + 1)
end
redis.call('HSET', commands, command, fingerprint .. seq)
if keep_seconds ~= '0' then redis.call('EXPIRE', commands, keep_seconds) end
return {'appended'}
