"""The key that signs receipts. It lives in the data folder; only its public half goes to Redis."""

from pathlib import Path

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from hearts_events.receipts import Signer
from hearts_events.store.connection import Client
from hearts_services.errors import CommandError
from hearts_services.files import write_whole

PUBLISHED = "hearts:keys"


class Keys:
    def __init__(self, redis: Client, folder: Path) -> None:
        self._redis = redis
        self.signer = Signer(_load_or_make(folder / "receipts.pem"))

    async def publish(self) -> None:
        if not await self._redis.hexists(PUBLISHED, self.signer.key_id):
            await self._redis.hset(PUBLISHED, self.signer.key_id, self.signer.public_key)

    async def published(self) -> dict[str, str]:
        """By key id, every public key that has signed for this store."""
        keys = await self._redis.hgetall(PUBLISHED)
        known = {key_id.decode(): key.decode() for key_id, key in keys.items()}
        return known | {self.signer.key_id: self.signer.public_key}


def _load_or_make(path: Path) -> Ed25519PrivateKey:
    if not path.exists():
        pem = Ed25519PrivateKey.generate().private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        # Processes that start together must all end up with the same key.
        write_whole(path, pem, replace=False)
    try:
        key = serialization.load_pem_private_key(path.read_bytes(), None)
    except (ValueError, TypeError):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise CommandError(f"{path} is not an Ed25519 key. Restore it, or delete it for a new one.")
    return key
