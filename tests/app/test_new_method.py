"""A method that is only declared gets its command, flags, report section and tables."""

import sys
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Annotated, Literal

import numpy as np
import pandas as pd
import pytest
from msgspec import Meta

from eigenlens.cli import option_arguments, table_arguments
from eigenlens_engine import catalogue
from eigenlens_engine.core.options import FIT_COLUMN
from eigenlens_engine.core.tables import ResultTable
from eigenlens_engine.edits import forgetting
from eigenlens_engine.export.gathering import gather
from eigenlens_engine.method import Facts, Finding, Method, Part, Sentence, Table
from eigenlens_engine.prepare.stages import prepared
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.source import Source
from eigenlens_engine.stages import Run, stage
from support.cli import json_of, refusal_of


@dataclass(frozen=True)
class Settings:
    k: Annotated[int, Meta(title="Count", description="how many features", ge=1)] = 1
    centre: Annotated[Literal["mean", "median"], Meta(title="Centre", description="which")] = "mean"
    leave_out: Annotated[tuple[str, ...], Meta(title="Without", description="a feature", extra=FIT_COLUMN)] = ()
    by: Annotated[str | None, Meta(title="By", description="a column", extra=FIT_COLUMN)] = None
    double: Annotated[bool, Meta(title="Double", description="by 200%")] = False


@dataclass(frozen=True)
class Grown(Recipe):
    centres: Settings = field(default_factory=Settings)


@stage
def centres(run):
    settings, table = run.read(lambda recipe: recipe.centres), prepared(run)
    values = getattr(np, settings.centre)(table.values, axis=0) * (1 + settings.double)
    return [pair for pair in zip(table.features, values, strict=True) if pair[0] not in settings.leave_out][
        : settings.k
    ]


OUTPUTS = [
    Finding("centres", lambda run: f"{len(centres(run))} centres."),
    Facts("centres", lambda run: {"centres": dict(centres(run))}),
    Sentence("centres", lambda run: "Centres were taken (Doe, 2000)."),
    Table("Centres", lambda run: ResultTable("Centres", [(name, [value]) for name, value in centres(run)])),
]
METHOD = Method(
    "centres",
    "Find centres.",
    [Part("Centres", OUTPUTS, reported=lambda run: run.has_computed(centres))],
    settings="centres",
    references={"Doe, 2000": "Doe J (2000). Centres."},
)


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "eigenlens_engine.methods.centres", SimpleNamespace(METHOD=METHOD))
    monkeypatch.setitem(catalogue.METHODS, "centres", "centres:METHOD")
    for module in (option_arguments, table_arguments):
        monkeypatch.setattr(module, "Recipe", Grown)
    (tmp_path / "a.csv").write_text("a,b,c\n1.5,2.5,3\n2.5,5.5,1\n8,10,5\n")
    return tmp_path / "a.csv"


def test_its_command_has_a_flag_for_each_setting(table, tmp_path):
    assert json_of("centres", table)["centres"] == {"a": 4}
    flags = ("-k", 2, "--centre", "median", "--leave-out", "a", "--double", "--out", tmp_path / "out")
    assert json_of("centres", table, *flags)["centres"] == {"b": 11, "c": 6}
    assert pd.read_csv(tmp_path / "out" / "centres.csv").to_dict("list") == {"b": [11], "c": [6]}
    assert "“0” will not do. Expected a whole number >= 1" in refusal_of("centres", table, "-k", 0)


def test_slow_work_is_reported_once_it_has_been_done(table):
    run = Run(Grown(Source(paths=(str(table),))))
    assert "Centres" not in [section.title for section in gather(run, with_figures=False).sections]
    centres(run)
    report = gather(run, with_figures=False)
    assert (report.sections[-1].headline, report.tables[-1].title) == ("1 centres.", "Centres")
    assert "Doe J (2000). Centres." in report.references


def test_its_settings_forget_a_column_that_is_gone():
    changes = forgetting(Grown(centres=Settings(leave_out=("a", "b"), by="a")), ["a"])
    assert changes == {"centres.leave_out": ("b",), "centres.by": None}
