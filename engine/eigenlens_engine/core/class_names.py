"""What the name of a class says of its part in a study."""

import re

_CONTROL = re.compile(
    r"(control|ctrl?|ctl|healthy|he|hc|normal|wt|wild.?type|untreated|placebo|vehicle|mock|sham|baseline|before|pre"
    r"|ref(erence)?|no|neg(ative)?|false)s?(?![a-z])",
    re.IGNORECASE,
)
_POOL = re.compile(r"(qc|pool(ed)?|blank)s?(?![a-z])", re.IGNORECASE)


def is_reference(label: str) -> bool:
    return bool(_CONTROL.match(label))


def is_pool(label: str) -> bool:
    """QC samples and blanks, which are no class of the study."""
    return bool(_POOL.match(label))
