"""Why the service turns a request away, when it is not a rule of the game that does."""


class Problem(Exception):
    """Its message is for the person who asked, and its status is HTTP's."""

    status = 400


class NotSignedIn(Problem):
    status = 401


class NotAllowed(Problem):
    status = 403


class NotFound(Problem):
    status = 404


class KeyReused(Problem):
    status = 422


class TooMany(Problem):
    status = 429


class Unavailable(Problem):
    status = 503
