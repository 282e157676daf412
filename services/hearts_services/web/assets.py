"""Scripts, styles and icons: compressed once, and sent again only when they change."""

import gzip
import hashlib
from functools import lru_cache
from pathlib import Path

from litestar import Response, Router, get

from hearts_services.api.calls import Call
from hearts_services.problems import NotFound
from hearts_services.web.rendering import POLICY

STATIC = Path(__file__).parent / "static"
_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webmanifest": "application/manifest+json",
}


@get("/static/{name:path}", sync_to_thread=False)
def static_file(request: Call, name: str) -> Response[bytes]:
    return _send(request, name.removeprefix("/"))


@get("/worker.js", sync_to_thread=False)
def service_worker(request: Call) -> Response[bytes]:
    """At the top, since a service worker looks after only the pages beneath it."""
    return _send(request, "worker.js")


def _send(request: Call, name: str) -> Response[bytes]:
    if not (path := _files().get(name)):
        raise NotFound("There is no such file.")
    plain, packed, tag = _read(path, path.stat().st_mtime_ns)
    headers = {
        "Cache-Control": "no-cache",
        "Content-Security-Policy": POLICY,
        "ETag": tag,
        "Vary": "Accept-Encoding",
        "X-Content-Type-Options": "nosniff",
    }
    if request.headers.get("if-none-match") == tag:
        return Response(b"", status_code=304, headers=headers)
    if "gzip" in request.headers.get("accept-encoding", ""):
        plain, headers["Content-Encoding"] = packed, "gzip"
    return Response(plain, media_type=_TYPES[path.suffix], headers=headers)


@lru_cache
def _files() -> dict[str, Path]:
    paths = (path for path in STATIC.rglob("*") if path.suffix in _TYPES)
    return {path.relative_to(STATIC).as_posix(): path for path in paths}


@lru_cache
def _read(path: Path, _changed_at: int) -> tuple[bytes, bytes, str]:
    plain = path.read_bytes()
    return plain, gzip.compress(plain), f'W/"{hashlib.sha256(plain).hexdigest()[:20]}"'


router = Router("/", route_handlers=[static_file, service_worker])
