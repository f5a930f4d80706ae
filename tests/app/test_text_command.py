import csv
import zipfile

import pytest

from support.cli import json_of, refusal_of, run_command
from support.shared import reference

STRIP = ("--strip-headers", "--strip-quotes", "--strip-footers")


@pytest.fixture
def corpus(tmp_path):
    texts = {"train/cats/1": "Purring, purring kitten", "train/dogs/1": "barking kitten", "test/cats/1": "Purring"}
    with zipfile.ZipFile(tmp_path / "pets.zip", "w") as archive:
        for name, text in texts.items():
            archive.writestr(name, text)
    return tmp_path / "pets.zip"


@pytest.mark.parametrize("unpacked", [False, True])
def test_newsgroups_match_the_reference(shared, tmp_path, unpacked):
    archive, expected = shared / "text" / "newsgroups.zip", reference(shared, "text_newsgroups")
    if unpacked:
        with zipfile.ZipFile(archive) as file:
            file.extractall(tmp_path)
    found = json_of("text", *([tmp_path / "train"] if unpacked else [archive, "--part", "train"]), *STRIP)["classes"]
    assert list(found) == list(expected["classes"])
    for name, facts in expected["classes"].items():
        assert found[name]["n_documents"] == facts["documents"]
        assert found[name]["median_words"] == facts["word_count_median"]
        assert found[name]["quartiles"]["word_count"][2] == facts["word_count_q75"]
        assert found[name]["quartiles"]["longest_word"][1] == facts["longest_word_median"]
        assert dict(found[name]["top_words"]) == facts["top25"]
        assert found[name]["only_here"] == expected["only_in_top25_of"][name]


def test_mixed_parts_get_a_notice_and_one_part_can_be_chosen(corpus):
    mixed, train = json_of("text", corpus), json_of("text", corpus, "--part", "train")
    assert mixed["classes"]["cats"]["top_words"] == [["purring", 3], ["kitten", 1]]
    assert "--part train" in mixed["notices"][0]
    assert (train["classes"]["cats"]["n_documents"], train["classes"]["dogs"]["only_here"]) == (1, ["barking"])
    assert train["notices"] == []
    assert "Its parts are test, train" in refusal_of("text", corpus, "--part", "dev")


def test_case_and_punctuation_can_be_kept(corpus):
    found = json_of("text", corpus, "--part", "train", "--keep-case", "--keep-punctuation", "--min-length", "7")
    assert found["classes"]["cats"]["top_words"] == [["Purring,", 1], ["purring", 1]]


def test_out_writes_a_table_of_features(corpus, tmp_path):
    status, out, _ = run_command("text", corpus, "--part", "train", "--features", "counts", "--out", tmp_path / "out")
    (path,) = (tmp_path / "out").glob("*eatures.csv")
    rows = list(csv.DictReader(path.read_text().splitlines()))
    assert (status, [(row["class"], float(row["word: purring"])) for row in rows]) == (0, [("cats", 2), ("dogs", 0)])
    assert "cats: purring (2), kitten (1)" in out


def test_a_table_of_texts_is_compared_by_its_target(tmp_path):
    path = tmp_path / "notes.csv"
    path.write_text("mood,note,mass\ngood,what a lovely day,1.5\nbad,the printer broke again today,2.5\n")
    found = json_of("text", path, "--target", "mood")["classes"]
    assert {name: facts["median_words"] for name, facts in found.items()} == {"bad": 5, "good": 4}
    assert "holds numbers" in refusal_of("text", path, "--column", "mass")
    assert "does not exist" in refusal_of("text", tmp_path / "nowhere")


def test_a_table_of_texts_and_labels_alone_needs_no_numbers(tmp_path):
    path = tmp_path / "reviews.csv"
    rows = (
        f"{mood},this is review {n} of a thing that we found really very {mood}"
        for n in range(6)
        for mood in ("good", "bad")
    )
    path.write_text("\n".join(["mood,review", *rows]))
    found = json_of("text", path, "--column", "review", "--target", "mood")
    assert [facts["median_words"] for facts in found["classes"].values()] == [13, 13]
    assert not any("no numbers" in notice for notice in found["notices"])
