#!/bin/sh
# Joins empty Redis nodes into a cluster with one replica a primary, unless they are in one.
#
#   form-cluster.sh HOST:PORT HOST:PORT ...     six or more; REDISCLI_AUTH gives any password
set -eu

state_of() { redis-cli -h "${1%:*}" -p "${1##*:}" cluster info 2>/dev/null | tr -d '\r'; }

await() {
    tries=0
    until state_of "$1" | grep -q "$2"; do
        tries=$((tries + 1))
        [ "$tries" -lt 120 ] || { echo "$1 never reported $2" >&2; exit 1; }
        sleep 1
    done
}

for node; do await "$node" cluster_state; done
if state_of "$1" | grep -qx cluster_known_nodes:1; then
    redis-cli --cluster create "$@" --cluster-replicas 1 --cluster-yes
fi
for node; do await "$node" cluster_state:ok; done
