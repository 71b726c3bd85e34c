"""The example package of `docs/architecture.md`."""

import tomllib

from tests.manual import pages

BITEXT = "Salom. ||| Hello.\nRahmat. ||| Thanks.\n"


def install(folder):
    """Lays out the package as pip would, which would need a package index to build it."""
    for block in pages.blocks(pages.DOCS / "architecture.md"):
        (folder / block.file).parent.mkdir(parents=True, exist_ok=True)
        (folder / block.file).write_text(block.code, encoding="utf-8")
    project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
    metadata = folder / f"{project['name'].replace('-', '_')}-{project['version']}.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
    (metadata / "entry_points.txt").write_text(
        "".join(
            f"[{group}]\n" + "".join(f"{name} = {place}\n" for name, place in points.items())
            for group, points in project["entry-points"].items()
        )
    )
    return metadata
