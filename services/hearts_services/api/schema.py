"""The OpenAPI document, at /schema/openapi.json."""

from importlib.metadata import version

from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components, SecurityRequirement, SecurityScheme

# For a route that needs no token, or can do without one.
OPEN: list[SecurityRequirement] = [{}, {"token": []}]


def openapi_config() -> OpenAPIConfig:
    return OpenAPIConfig(
        title="Hearts",
        version=version("hearts-server"),
        description="Play Hearts by turn. Every error is an RFC 9457 problem document.",
        use_handler_docstrings=True,
        operation_id_creator=lambda handler, _method, _path: handler.handler_name,
        components=Components(security_schemes={"token": SecurityScheme("http", scheme="bearer")}),
        security=[{"token": []}],
        # The other renderers are pages that load scripts from other hosts.
        render_plugins=[JsonRenderPlugin()],
    )
