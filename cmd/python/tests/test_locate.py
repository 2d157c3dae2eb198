import io
from decimal import Decimal

import pandas as pd
import polars as pl
import pytest

import geokde

BIG = 1212345678901234567  # no float holds it


def cells(column):
    return [None if pd.isna(cell) else cell for cell in column]


def test_the_starter_needs_no_keyword():
    assert cells(geokde.locate(["今日は札幌で雪まつり"]).country) == ["JP"]


@pytest.mark.parametrize(
    "index",
    [
        pd.Index([7, 7, 3]),
        pd.Index(["c", "a", "b"], name="text"),
        pd.MultiIndex.from_tuples([(1, "x"), (1, "x"), (0, "y")], names=["n", None]),
        pd.to_datetime(["2024-03-01", "2024-01-01", None]),
    ],
)
def test_index_and_order_are_kept(model, index):
    posts = pd.DataFrame({"text": ["sauna", "dune", "tram"]}, index=index)
    before = posts.copy()
    for data in posts, posts.text.rename("other"):
        found = geokde.locate(data, model=model)
        pd.testing.assert_index_equal(found.index, index)
        assert cells(found.country) == ["FI", "NA", "PT"]
    pd.testing.assert_frame_equal(posts, before)


@pytest.mark.parametrize("dtype", ["int64", "Int64", "uint64", object, str, "category"])
def test_ids_stay_exact(model, dtype):
    ids = pd.Series([BIG, BIG + 1]).astype(dtype)
    found = geokde.locate(pd.DataFrame({"id": ids, "text": "tram"}), model=model)
    assert cells(found.id) == [str(BIG), str(BIG + 1)]


def test_rounded_ids_warn_at_the_callers_line(model):
    posts = pd.DataFrame({"id": [float(BIG)], "text": "tram"})
    with pytest.warns(geokde.GeokdeWarning, match="^data: ids .* rounded") as caught:
        geokde.locate(posts, model=model)
    assert caught[0].filename == __file__


def test_odd_texts_keep_their_rows(model):
    texts = ["", None, float("nan"), pd.NA, " \n", 7, 'a,"b\r\ndune\0', "sauna \ud83d"]
    found = geokde.locate(texts, model=model)
    assert cells(found.country) == [None] * 6 + ["NA", "FI"]
    assert cells(geokde.locate([None, None], model=model).words) == [0, 0]


def test_skipped_and_unreadable_rows_are_empty(model):
    texts = [b"RT @a: tram", b"sauna", b"caf\xe9", b"dune"]
    posts = pd.DataFrame({"text": texts, "tag": list("wxyz")}, index=[1, 1, 0, 0])
    with pytest.warns(geokde.GeokdeWarning, match="could not be read:\n  data:3"):
        found = geokde.locate(posts, model=model, skip_retweets=True, keep=["tag"])
    assert list(found.index) == [1, 1, 0, 0]
    assert cells(found.country) == [None, "FI", None, "NA"]
    assert cells(found.tag) == [None, "x", None, "z"]
    assert (found.columns[-1], found.words.dtype) == ("tag", "Int32")


@pytest.mark.parametrize(
    "empty", [[], pd.DataFrame({"text": []}), pl.DataFrame({"text": []})]
)
def test_no_rows(model, empty):
    found = geokde.locate(empty, model=model)
    assert len(found) == 0 and "country" in found.columns


def test_other_columns_may_hold_anything(model):
    posts = pd.DataFrame(
        {
            "text": ["tram", "dune"],
            0: [1, "one"],
            "things": [object(), {1, 2}],
            "nothing": [{}, {}],
            "huge": [10**30, 1],
            "price": [Decimal("1.5"), None],
            "root": [1j, 2],
            "month": pd.period_range("2024-01", periods=2, freq="M"),
            "band": pd.cut([1, 9], 2),
            "wait": pd.to_timedelta([1, 2], unit="s"),
            "user": [{"id": BIG, "extra": {}}, None],
        }
    )
    posts.insert(1, "text", "sauna", allow_duplicates=True)
    found = geokde.locate(posts, model=model, add="author", keep="huge")
    assert cells(found.country) == ["PT", "NA"]
    assert cells(found.author) == [str(BIG), None]
    assert cells(found.huge) == [str(10**30), "1"]


@pytest.mark.parametrize("column", ["user", "who"])
def test_by_user_gives_each_row_its_authors_estimate(model, column):
    authors = ["1", None, "2", "1", "[deleted]", " 2"]
    texts = ["today", "tram", "dune", "sauna", "sauna", None]
    posts = pd.DataFrame({column: authors, "text": texts}, index=[5, 5, 4, 3, 2, 1])
    named = {"who": "who"}.get(column)
    found = geokde.locate(posts, model=model, by_user=True, user_field=named)
    assert list(found.index) == list(posts.index)
    assert cells(found.id) == ["1", None, "2", "1", None, "2"]
    assert cells(found.country) == ["FI", "PT", "NA", "FI", "FI", "NA"]
    assert cells(found.posts) == [2, 1, 2, 2, 1, 2]


def test_by_user_counts_a_copy_once_as_the_command_does(model, tmp_path):
    posts = pd.DataFrame({"user": "ana", "text": ["tram"] * 9 + ["dune", "dune sun"]})
    posts.to_csv(tmp_path / "posts.csv", index=False)
    flags = {"model": model, "by_user": True, "add": ["author"], "top": 2}
    want = geokde.locate(tmp_path / "posts.csv", **flags)
    pd.testing.assert_frame_equal(geokde.locate(posts, **flags).head(1), want)


def test_polars_gets_polars(model):
    posts = pl.DataFrame({"id": [BIG, 2, 3], "text": ["dune", None, "tram"]})
    for data in posts, posts.lazy(), posts["text"].cast(pl.Categorical):
        found = geokde.locate(data, model=model)
        assert found["country"].to_list() == ["NA", None, "PT"]
    assert geokde.locate(posts, model=model)["id"][0] == str(BIG)


def test_polars_columns_that_parquet_lacks(model):
    users = [{"id": BIG, "links": [{}]}]
    huge = pl.Series([10**30], dtype=pl.Int128)
    posts = pl.DataFrame({"text": ["dune"], "user": users, "huge": huge})
    found = geokde.locate(posts, model=model, add="author", keep="huge")
    assert found["country", "author", "huge"].row(0) == ("NA", str(BIG), str(10**30))


@pytest.mark.parametrize("by_user", [False, True])
def test_a_row_of_several_posts_is_refused(model, by_user):
    page = [{"id": str(i), "author_id": "7", "text": "tram"} for i in (1, 2)]
    with pytest.raises(geokde.GeokdeError, match="several posts"):
        geokde.locate(pd.DataFrame({"data": [page]}), model=model, by_user=by_user)


def test_many_rows_match_the_command(model, corpus, tmp_path):
    posts = pd.concat([corpus] * 120).sample(frac=1, random_state=1)
    posts.to_csv(tmp_path / "posts.csv", index=False)
    text = geokde.run("locate", tmp_path / "posts.csv", model=model)
    want = pd.read_csv(io.StringIO(text), keep_default_na=False)
    found = geokde.locate(posts, model=model)
    assert list(found.columns) == list(want.columns)
    for name in "lat", "confidence", "country":
        assert list(found[name]) == list(want[name])


def test_paths(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "-a.csv").write_text("id,text\n007,dune\n")
    (tmp_path / "b.csv").write_text("id,text\n8,tram\n")
    assert cells(geokde.locate("-a.csv", model=model).id) == ["007"]
    paths = sorted(tmp_path.iterdir())
    for data in tmp_path, paths:
        assert cells(geokde.locate(data, model=model).country) == ["NA", "PT"]
    with pytest.raises(geokde.UsageError, match="pathlib.Path"):
        geokde.locate([str(path) for path in paths])
    with pytest.raises(geokde.GeokdeError, match="give texts as a list"):
        geokde.locate("good morning")
    with pytest.raises(TypeError, match="put records in a frame"):
        geokde.locate([{"text": "tram"}])


def test_keywords_are_flags(model, tmp_path):
    found = geokde.locate(
        ["dune today"],
        model=model,
        within=["FI", "NA"],
        add=("region_code", "geonames_id"),
        top=2,
        text_only=False,
        min_confidence=None,
    )
    assert cells(found.region_code) == ["NA-KH"] and "top2_lat" in found
    assert geokde.locate(["dune"], model=model, output=tmp_path / "o.tsv") is None
    assert "\tNA\t" in (tmp_path / "o.tsv").read_text()
