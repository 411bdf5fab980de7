"""Gives an installed project the version and entry points of the checkout, since an install keeps those of its day."""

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
    declared_version: str

    def read_text(self, filename: Any) -> str | None:
        if filename != "entry_points.txt":
            text = super().read_text(filename)
            if text and filename in ("METADATA", "PKG-INFO"):
                return re.sub(r"(?m)^Version: .*", f"Version: {self.declared_version}", text, count=1)
            return text
        return "".join(
            f"[{group}]\n" + "".join(f"{name} = {value}\n" for name, value in points.items())
            for group, points in self.groups.items()
        )


def normalized(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def outdated_among(declared: dict[str, dict[str, Any]], context: Any) -> list[Updated]:
    found = []
    for folder, own in declared.items():
        name = os.path.basename(folder).rsplit(".", 1)[0].split("-")[0]
        if os.path.dirname(folder) not in context.path or normalized(context.name or name) != normalized(name):
            continue
        installed, updated = PathDistribution(Path(folder)), Updated(Path(folder))
        updated.groups = {**groups_of(installed), **own["entryPoints"]}
        updated.declared_version = own.get("version", installed.version)
        if (updated.groups, updated.declared_version) != (groups_of(installed), installed.version):
            found.append(updated)
    return found
