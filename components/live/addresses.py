"""How a page, a query and a lesson's fragment make an address."""

_LONGEST_QUERY = 2000
"""Servers and proxies refuse long addresses, some from 2,048 characters on. They never see what follows #."""


def link_to(path: str, query: str, fragment: str = "") -> str:
    if len(query) > _LONGEST_QUERY:
        return f".{path}#{fragment}?{query}"
    return f".{path}" + f"?{query}" * bool(query) + f"#{fragment}" * bool(fragment)


def unfolded(query: str, fragment: str) -> tuple[str, str]:
    """The whole query and the bare fragment of an address."""
    fragment, _, more = fragment.partition("?")
    return "&".join(filter(None, [query, more])), fragment
