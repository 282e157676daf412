"""The terminal client. It knows the server only through the HTTP API."""
