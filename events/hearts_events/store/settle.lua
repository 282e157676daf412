#!lua flags=allow-oom
-- Strikes off jobs that are done, unless they have been called for again since they began.
for at = 1, #ARGV, 2 do
  if redis.call('ZSCORE', KEYS[1], ARGV[at]) == ARGV[at + 1] then redis.call('ZREM', KEYS[1], ARGV[at]) end
end
