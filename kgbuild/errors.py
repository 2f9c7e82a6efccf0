"""The errors that kgbuild raises on purpose."""


class KgbuildError(Exception):
    """A failure whose message names the cause and what to do about it."""


class PageRefused(KgbuildError):
    """One page is past a limit. A build logs it and goes on."""
