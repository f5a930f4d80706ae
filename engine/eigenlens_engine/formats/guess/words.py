"""What a heading hints at. It is one vote among others, so a field whose words are unknown is still read."""

import re

_SUFFIX = r"s?([ _.]?(id|name|symbol|no|number|code))?( ?[(\[].*|:)?"
_VARIABLE = re.compile(
    r"#?(gene|probe(?=s?[ _.]?id)|probeset|transcript|protein|metabolite|compound|analyte|feature|variable|parameter"
    rf"|element|otu|asv|taxon|id_ref|wave ?(length|number)|raman shift|m/z){_SUFFIX}",
    re.IGNORECASE,
)
_SAMPLE = re.compile(
    rf"(sample|specimen|subject|patient|participant|respondent|mouse|rat|animal|site|plot|station|gsm){_SUFFIX}",
    re.IGNORECASE,
)


def vote(heading: str) -> int:
    """1 if it stands for variables, -1 if for samples, else 0."""
    return bool(_VARIABLE.fullmatch(heading)) - bool(_SAMPLE.fullmatch(heading))
