"""What components and features are called on axes and in tables."""


def component_names(count: int, prefix: str = "PC") -> list[str]:
    return [f"{prefix}{number}" for number in range(1, count + 1)]


def feature_title(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit and not name.endswith((f"({unit})", f"[{unit}]")) else name
