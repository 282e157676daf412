"""The names of the keys. All of a partition's share a hash tag, and so a node of a cluster."""

import re

PARTITIONS = "0123456789abcdef"
TABLE_ID_LENGTH = 16
_TABLE_ID = re.compile(f"[0-9a-f]{{{TABLE_ID_LENGTH}}}")


def is_table_id(text: str) -> bool:
    return bool(_TABLE_ID.fullmatch(text))


def partition_of(table: str) -> str:
    return table[0]


def partition_key(partition: str, name: str) -> str:
    return f"hearts:{{{partition}}}:{name}"


def table_key(table: str, name: str) -> str:
    return partition_key(partition_of(table), f"table:{table}:{name}")


def feed_key(partition: str) -> str:
    """A stream of which table changed, and from which `seq`."""
    return partition_key(partition, "feed")


def index_key(partition: str) -> str:
    """A list of the partition's tables, oldest first."""
    return partition_key(partition, "tables")


def projection_key(partition: str, name: str) -> str:
    return partition_key(partition, f"projection:{name}")
