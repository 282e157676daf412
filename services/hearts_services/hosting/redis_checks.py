"""Whether a Redis is there, and what its settings could lose."""

import time
from collections.abc import Mapping
from typing import Any, cast

import redis
import structlog
from redis.backoff import NoBackoff
from redis.retry import Retry

from hearts_services.errors import CommandError, hide_passwords
from hearts_services.hosting.redis_program import OLDEST_REDIS
from hearts_services.settings import Settings

log = structlog.get_logger(__name__)

TIMEOUT_SECONDS = 3
_DURABILITY = ("appendonly", "appendfsync", "no-appendfsync-on-rewrite")


def connect(url: str) -> redis.Redis:
    """A client that fails at once, where redis-py's default tries again and again."""
    return redis.Redis.from_url(
        url,
        decode_responses=True,
        socket_timeout=TIMEOUT_SECONDS,
        socket_connect_timeout=TIMEOUT_SECONDS,
        retry=Retry(NoBackoff(), 0),
    )


def answers(url: str) -> bool:
    try:
        with connect(url) as client:
            return bool(client.ping())
    except redis.RedisError:
        return False


def check_private_redis(settings: Settings) -> None:
    """For a process that relies on `hearts serve` to run the private Redis."""
    if settings.redis_url is None and not answers(settings.store_url):
        raise CommandError(
            f"No Redis is running for {settings.data_dir}."
            " Give --redis-url, or start `hearts serve` on that folder first."
        )


def check_given_redis(settings: Settings, *, warn: bool = True) -> None:
    """Refuse a --redis-url or --queue-url that cannot work, and warn of what it could lose."""
    if settings.queue_url:
        # Lost jobs are made again from the events, so this one need not be durable.
        _inspect(settings.queue_url)
    if settings.redis_url:
        config = _inspect(settings.redis_url)
        for risk in risks(config) if warn else []:
            log.warning(risk)


def risks(config: Mapping[str, Any]) -> list[str]:
    """What a Redis with these settings could lose, and the cure for each."""
    found = []
    if "appendonly" not in config:
        found.append(
            "This Redis does not show its settings. Unless it has `appendonly yes` and"
            " `appendfsync always`, a crash can lose acknowledged moves."
        )
    elif config["appendonly"] != "yes":
        found.append(
            "This Redis has no append-only file: a crash loses every move since its last"
            " snapshot, or all games if it takes none. Set `appendonly yes`."
        )
    elif config.get("appendfsync") != "always":
        lost = "second or two" if config.get("appendfsync") == "everysec" else "half minute or so"
        found.append(
            f"This Redis does not sync each write: a crash can lose the last {lost}"
            " of acknowledged moves. Set `appendfsync always`."
        )
    elif config.get("no-appendfsync-on-rewrite") == "yes":
        found.append(
            "This Redis stops syncing while it rewrites its files: a power cut then can lose"
            " acknowledged moves. Set `no-appendfsync-on-rewrite no`."
        )
    if config.get("maxmemory_policy", "").startswith("allkeys"):
        found.append(
            "This Redis evicts keys when its memory is full: whole games can vanish."
            " Set `maxmemory-policy noeviction`."
        )
    elif config.get("maxmemory_policy", "").startswith("volatile"):
        found.append(
            "This Redis evicts expiring keys when its memory is full: a repeated request may"
            " not be recognised. Set `maxmemory-policy noeviction`."
        )
    return found


def _inspect(url: str) -> dict[str, Any]:
    name = f"Redis at {hide_passwords(url)}"
    try:
        with connect(url) as client:
            facts = _info_once_loaded(client) | _durability(client)
    except redis.AuthenticationError:
        raise CommandError(f"{name} wants a user name and password that it knows.") from None
    except (redis.ConnectionError, redis.TimeoutError) as error:
        raise CommandError(f"Cannot reach {name}: {error} Is it running?") from None
    except (redis.RedisError, ValueError, TypeError) as error:
        raise CommandError(f"Cannot use {name}: {error}") from None
    version = str(facts.get("redis_version", "0"))
    if tuple(int(part) for part in version.split(".")[:2]) < OLDEST_REDIS:
        raise CommandError(f"{name} is version {version}; the service needs 7.0 or later.")
    if facts.get("role") == "slave":
        raise CommandError(f"{name} is a read-only replica. Give its primary's address.")
    return facts


def _info_once_loaded(client: redis.Redis) -> dict[str, Any]:
    while (info := client.info()).get("loading"):
        time.sleep(0.2)
    return info


def _durability(client: redis.Redis) -> dict[str, Any]:
    try:
        return cast(dict[str, Any], client.config_get(*_DURABILITY))
    except redis.ResponseError:  # Hosted services often take CONFIG away.
        return {}
