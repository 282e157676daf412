#!lua flags=allow-oom
-- Strikes off a job that is done, unless it has been called for again since it began.
if redis.call('ZSCORE', KEYS[1], ARGV[1]) == ARGV[2] then redis.call('ZREM', KEYS[1], ARGV[1]) end
