"""A setting states its type, default, label and help once, and its flag, form and saved field follow from that.

k: Annotated[int, Meta(title="Clusters", description="how many to find", ge=2)] = 3
"""

from dataclasses import MISSING, dataclass, fields
from typing import Any

import msgspec
import msgspec.inspect

# As the `extra` of an option that names columns: whether fitting alone reads them, or new rows need them too.
FIT_COLUMN, ROW_COLUMN = {"column": "fit"}, {"column": "rows"}
NAMES_COLUMN = msgspec.Meta(extra=FIT_COLUMN)  # for a setting that has neither flag nor form


@dataclass(frozen=True)
class Option:
    key: str  # as it is typed
    field: str
    label: str
    help: str
    annotation: Any
    default: object  # `msgspec.NODEFAULT` if it must be given
    column: str  # "fit" or "rows" if it names a column

    @property
    def type(self) -> msgspec.inspect.Type:
        """With its bounds or choices."""
        info = msgspec.inspect.type_info(self.annotation)
        return info.type if isinstance(info, msgspec.inspect.Metadata) else info


def options_of(settings: type) -> tuple[Option, ...]:
    """The fields of a dataclass that are annotated with a `Meta`."""
    return tuple(
        Option(
            each.name.rstrip("_").replace("_", "-"),
            each.name,
            meta.title or "",
            meta.description or "",
            each.type,
            msgspec.NODEFAULT if each.default is MISSING else each.default,
            (meta.extra or {}).get("column", ""),
        )
        for each in fields(settings)
        for meta in getattr(each.type, "__metadata__", ())[-1:]
    )
