"""The recipe: everything about an analysis, as one frozen value.

Its parts hold only strings, numbers, booleans, None, tuples and other such parts, so that recipes compare by value
and can be written as JSON.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any, TypeVar, cast

from eigenlens_engine.core.dataset import Role
from eigenlens_engine.core.notices import Fix
from eigenlens_engine.settings.camera import CameraSettings
from eigenlens_engine.settings.clusters import ClusterSettings
from eigenlens_engine.settings.compare import CompareSettings
from eigenlens_engine.settings.compute import ComputeSettings
from eigenlens_engine.settings.derived import DerivedColumn
from eigenlens_engine.settings.dimension import DimensionSettings
from eigenlens_engine.settings.faces import FaceSettings
from eigenlens_engine.settings.looks import Looks
from eigenlens_engine.settings.maps import AssociationSettings, MapSettings
from eigenlens_engine.settings.paper import Paper
from eigenlens_engine.settings.pca import PcaSettings, PcaView
from eigenlens_engine.settings.predict import LdaSettings, PredictSettings
from eigenlens_engine.settings.preparation import Preparation
from eigenlens_engine.settings.replicates import Replicates
from eigenlens_engine.settings.selection import SelectionSettings
from eigenlens_engine.settings.source import Source
from eigenlens_engine.settings.study import Study
from eigenlens_engine.settings.texts import TextSettings

Part = TypeVar("Part")


@dataclass(frozen=True)
class Recipe:
    source: Source | None = None
    text: TextSettings = field(default_factory=TextSettings)
    camera: CameraSettings = field(default_factory=CameraSettings)
    study: Study = field(default_factory=Study)
    derived: tuple[DerivedColumn, ...] = ()
    roles: tuple[tuple[str, Role], ...] = ()  # the user's choices, by column name, over the guessed roles
    replicates: Replicates = field(default_factory=Replicates)
    excluded_rows: tuple[int, ...] = ()  # row ids, ascending
    preparation: Preparation = field(default_factory=Preparation)
    pca: PcaSettings = field(default_factory=PcaSettings)
    pca_view: PcaView = field(default_factory=PcaView)
    lda: LdaSettings = field(default_factory=LdaSettings)
    selection: SelectionSettings = field(default_factory=SelectionSettings)
    faces: FaceSettings = field(default_factory=FaceSettings)
    dimension: DimensionSettings = field(default_factory=DimensionSettings)
    clusters: ClusterSettings = field(default_factory=ClusterSettings)
    predict: PredictSettings = field(default_factory=PredictSettings)
    compare: CompareSettings = field(default_factory=CompareSettings)
    looks: Looks = field(default_factory=Looks)
    maps: MapSettings = field(default_factory=MapSettings)
    pca_tests: AssociationSettings = field(default_factory=AssociationSettings)
    paper: Paper = field(default_factory=Paper)
    # This machine's, not the analysis's: no file may name a cluster to contact.
    compute: ComputeSettings = field(default_factory=ComputeSettings, metadata={"saved": False})

    @property
    def row_origin(self) -> object:
        """What decides which row has which id. Under another origin, the same ids are other rows."""
        source = self.source
        if source is None:
            return None
        layout = (source.options.sheet, source.options.header_row, source.options.transpose)
        made_up = (self.camera.simulated_events, self.camera.seed)
        return source.paths, source.sample, source.pasted, source.stamp, layout, self.text.part, made_up

    def get(self, path: str) -> Any:
        """The value at a dotted path, such as "pca.scale"."""
        return attrgetter(path)(self)

    def changed(self, changes: Mapping[str, object]) -> "Recipe":
        """A copy with new values at these dotted paths."""
        recipe = self
        for path, value in changes.items():
            recipe = _replaced(recipe, path, value)
        return recipe

    def fixed(self, fix: Fix) -> "Recipe":
        recipe = self.changed(dict(fix.changes))
        return replace(recipe, roles=recipe.roles_with(cast(dict[str, Role], dict(fix.roles))))

    def roles_with(self, roles: Mapping[str, Role]) -> tuple[tuple[str, Role], ...]:
        """`roles` after further choices. There is one target, so an earlier one becomes an annotation."""
        earlier: dict[str, Role] = dict(self.roles)
        if "target" in roles.values():
            earlier = {name: "annotation" if role == "target" else role for name, role in earlier.items()}
        return tuple({**earlier, **roles}.items())


def _replaced(part: Part, path: str, value: object) -> Part:
    name, _, rest = path.partition(".")
    new = _replaced(getattr(part, name), rest, value) if rest else value
    return replace(part, **{name: new})  # type: ignore[type-var]
