"""The order of a questionnaire's answers. Only their meaning gives it, so the usual scales are listed."""

import re
from collections.abc import Collection, Mapping

_OPPOSITES = (
    ("disagree", "agree"),
    ("dissatisfied", "satisfied"),
    ("unsatisfied", "satisfied"),
    ("unlikely", "likely"),
    ("unimportant", "important"),
    ("unhappy", "happy"),
    ("uncomfortable", "comfortable"),
    ("inaccurate", "accurate"),
    ("dislike", "like"),
    ("difficult", "easy"),
    ("negative", "positive"),
    ("false", "true"),
    ("bad", "good"),
    ("low", "high"),
    ("no", "yes"),
)
_MIDDLE = re.compile(r"neutral|neither\b.*|undecided|uncertain|unsure|not sure|medium|moderate|average|ok|maybe")
# From the weakest to the strongest. Words between bars are equals.
_DEGREES = "slightly|a little,somewhat|tend to|rather|fairly,moderately,,mostly,very much|very,strongly|highly"
_DEGREES += ",extremely|completely|totally"
_LADDERS = (
    "never,almost never|very rarely,rarely|seldom,occasionally,sometimes,about half the time,often|frequently"
    ",usually|most of the time,very often|very frequently,almost always,always|all the time",
    "not at all,several days,more than half the days,nearly every day",
    "none of the time,a little of the time,some of the time,most of the time,all of the time",
    "never,yearly,monthly,weekly,daily",
    "very poor|terrible,poor,below average,fair,average|satisfactory,above average,good,very good,excellent",
    "none|absent,minimal,mild,moderate,severe,very severe|extreme",
)
_AMOUNTS = re.compile(
    r"(?:(not at all|not)|(not very|not so)|(slightly|a little)|(somewhat)|(moderately|fairly)|(quite a bit|quite)"
    r"|(very much|very|a lot)|(extremely|a great deal))\b ?(\w*)"
)
_NUMBERED = re.compile(r"(\d\d?)(?: ?[-–=.:)] ?| \(?|$)(?:[^\W\d].*)?|\D+ \((\d\d?)\)")
_NO_ANSWER = re.compile(r"(i )?(don.?t|do not) know|not applicable|prefer not to .*|no (answer|opinion)|refused")


def folded(answer: str) -> str:
    return " ".join(re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", answer).casefold().split())


def is_no_answer(answer: str) -> bool:
    return bool(_NO_ANSWER.fullmatch(answer))


def scale_of(answers: Collection[str]) -> tuple[str, list[str]] | None:
    """The scale's name and its steps from low to high, if all these folded answers lie on one."""
    if all(matches := [_NUMBERED.fullmatch(answer) for answer in answers]):
        return "numbered", _in_order({match[0]: int(match[1] or match[2]) for match in matches if match})
    for low, high in _OPPOSITES:
        if ranks := _between(answers, low, high):
            return high, _in_order(ranks)
    for ladder in _LADDERS:
        steps = _steps(ladder)
        if all(answer in steps for answer in answers):
            return ladder, _in_order({answer: steps[answer] for answer in answers})
    amounts = {answer: _amount(answer) for answer in answers}
    nouns = {noun for _, noun in amounts.values()}
    if len(nouns) == 1 and len(amounts) > 2:
        return f"amount {nouns.pop()}", _in_order({answer: rank for answer, (rank, _) in amounts.items()})
    return None


def _amount(answer: str) -> tuple[float, str]:
    """Its rank and what it is an amount of: “useful” lies between “quite useful” and “very useful”."""
    match = _AMOUNTS.fullmatch(answer)
    return (next(at for at, part in enumerate(match.groups()) if part), match[9]) if match else (5.5, answer)


def _between(answers: Collection[str], low: str, high: str) -> dict[str, int] | None:
    """An answer that nobody gave keeps its step, if its opposite was given."""
    degrees, ranks = _steps(_DEGREES), {}
    for answer in answers:
        words = answer.split()
        pole = next((word for word in words if word in (low, high)), "")
        degree = " ".join(word for word in words if word != pole)
        if _MIDDLE.fullmatch(answer):
            ranks[answer] = 0
        elif pole and degree in degrees:
            for word, sign in ((low, -1), (high, 1)):
                ranks[" ".join(word if each == pole else each for each in words)] = sign * (degrees[degree] + 1)
        else:
            return None
    return ranks if any(ranks.values()) else None


def _steps(ladder: str) -> dict[str, int]:
    return {word: rank for rank, step in enumerate(ladder.split(",")) for word in step.split("|")}


def _in_order(ranks: Mapping[str, float]) -> list[str]:
    return [" | ".join(sorted(word for word in ranks if ranks[word] == rank)) for rank in sorted(set(ranks.values()))]
