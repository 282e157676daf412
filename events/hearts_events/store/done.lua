#!lua flags=no-writes
-- Only a read, but its answer acknowledges a command. As a script, it waits for replicas too.
return redis.call('HGET', KEYS[1], ARGV[1])
