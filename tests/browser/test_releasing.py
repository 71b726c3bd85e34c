import zipfile

import pytest
from playwright.sync_api import expect

from tests.browser.test_linguistic import validated


@pytest.mark.long
def test_a_release_of_the_uzbek_treebank(desk, data, hakam, tmp_path, look):
    made = desk("treebank", [])
    made.api.patch(made.path, json={"language": "uz"})
    [source] = (data / "conllu" / "uzbek-ut").glob("*.conllu")
    made.load(source, mode="gold")
    page = made.page
    page.goto(f"{made.home}check/")
    expect(page.get_by_text("500 texts, mostly in Latin script")).to_be_visible()
    look(page, "check")
    page.get_by_role("link", name="Releases").click()
    page.get_by_text("Layers, sizes").click()
    page.get_by_label("normalised Uzbek spelling").check()
    look(page, "new-release")
    page.get_by_role("button", name="Make the release").click()
    with page.expect_download() as started:
        page.get_by_role("link", name="Download all").click()
    with zipfile.ZipFile(started.value.path()) as archive:
        archive.extractall(tmp_path / "v1")

    hakam("verify", tmp_path / "v1")
    paths = [tmp_path / "v1" / f"{side}.conllu" for side in ("train", "dev", "test")]
    for path in paths:
        validated(path, "--level", "2")
    released = [block for path in paths for block in path.read_text("utf-8").split("\n\n") if block]
    assert sorted(released) == sorted(filter(None, source.read_text("utf-8").split("\n\n")))

    page.get_by_label("Predictions").set_input_files(paths[2])
    page.get_by_role("button", name="Score them").click()
    expect(page.locator("#trials")).to_contain_text("1.00")
    look(page, "release")
    paths[2].write_text(paths[2].read_text("utf-8").replace("NOUN", "NOUM", 1), "utf-8")
    assert "test.conllu" in hakam("verify", tmp_path / "v1", status=1).output
