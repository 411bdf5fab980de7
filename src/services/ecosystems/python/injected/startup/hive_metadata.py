"""Gives an installed project the entry points that the checkout declares, since an install keeps those of its day."""

from __future__ import annotations

import os
import re
from importlib.metadata import PathDistribution
from pathlib import Path
from typing import Any


def groups_of(distribution: PathDistribution) -> dict[str, dict[str, str]]:
    groups: dict[str, dict[str, str]] = {}
    for point in distribution.entry_points:
        groups.setdefault(point.group, {})[point.name] = point.value
    return groups


class Updated(PathDistribution):
    groups: dict[str, dict[str, str]]

    def read_text(self, filename: Any) -> str | None:
        if filename != "entry_points.txt":
            return super().read_text(filename)
        return "".join(
            f"[{group}]\n" + "".join(f"{name} = {value}\n" for name, value in points.items())
            for group, points in self.groups.items()
        )


def normalized(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def outdated_among(declared: dict[str, dict[str, dict[str, str]]], context: Any) -> list[Updated]:
    found = []
    for folder, groups in declared.items():
        name = os.path.basename(folder).rsplit(".", 1)[0].split("-")[0]
        if os.path.dirname(folder) not in context.path or normalized(context.name or name) != normalized(name):
            continue
        installed = groups_of(PathDistribution(Path(folder)))
        if {**installed, **groups} != installed:
            found.append(Updated(Path(folder)))
            found[-1].groups = {**installed, **groups}
    return found
