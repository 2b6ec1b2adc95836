"""What people call things."""

import unicodedata

from graspnet_ros.errors import GraspnetError

LONGEST = 60
"""Characters in an object's name."""


def plain(name: str) -> str:
    """The same for all spellings of a name: in any case, with a space, hyphen or underscore."""
    folded = unicodedata.normalize("NFC", name).casefold()
    return " ".join(folded.replace("_", " ").replace("-", " ").split())


def object_name(text: str) -> str:
    """`text` without stray spaces, if a request could ask for it."""
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not plain(name):
        problem = "needs more than spaces, hyphens and underscores"
    elif len(name) > LONGEST:
        problem = f"has at most {LONGEST} characters"
    elif not name.isprintable():
        problem = "has no control characters"
    elif name.startswith("#") or "->" in name:
        problem = "does not begin with # or hold ->, which mean a number and a place in a request"
    elif plain(name) == "unknown":
        problem = "is not `unknown`, which stands for all that has no name"
    else:
        return name
    raise GraspnetError(f"cannot call an object {text[: LONGEST + 1]!r}: a name {problem}")
