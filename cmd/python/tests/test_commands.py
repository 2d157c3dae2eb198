import json

import pandas as pd
import polars as pl
import pytest

import geokde


def test_train_takes_a_frame_as_background(corpus, tmp_path):
    path = tmp_path / "m.geokde"
    more = corpus.assign(text=corpus.text.str.replace("dune", "oryx"))
    result = geokde.train(corpus, path, background=more, no_gazetteer=True, note="-a b")
    assert result["input"]["documents"] == 2 * len(corpus)
    assert result["model"] == json.loads(geokde.run("inspect", path, json=True))
    assert result["model"]["note"] == "-a b"
    assert list(geokde.locate(["oryx"], model=path).country) == ["NA"]


def test_adapt_learns_the_dumps_words(model, corpus, tmp_path):
    dump = corpus.assign(text=corpus.text.str.replace("dune", "dune oryx"))
    result = geokde.adapt(dump, tmp_path / "m.geokde", model=model)
    assert result["input"]["documents"] == len(dump)
    assert list(geokde.locate(["oryx"], model=tmp_path / "m.geokde").country) == ["NA"]


def test_evaluate(model, corpus):
    result = geokde.evaluate(pl.from_pandas(corpus), model=model)
    assert result["documents"] == len(corpus) and result["median_km"] < 25


def test_count_reads_times_from_the_index(model, corpus):
    posts = corpus.set_index("created_at").tz_convert("Asia/Tokyo")
    table = geokde.count(posts, model=model, every="month", word=["dune", "tram"])
    namibia = table[table.area == "NA"]
    assert [str(period)[:7] for period in namibia.period] == ["2024-01", "2024-02"]
    assert list(namibia.expected) == pytest.approx([100, 100], abs=5)
    assert namibia.share.min() > 0.9


def test_count_in_polars_and_as_a_map(model, corpus, tmp_path):
    table = geokde.count(pl.from_pandas(corpus), by="region", model=model)
    assert table.filter(area="NA-KH")["named"].item() == 200
    assert geokde.count(corpus, model=model, output=tmp_path / "map.png") is None
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")


def test_explain_a_text(model):
    words = geokde.explain("--dune today", model=model)
    assert list(words.word) == ["dune", "today"]
    assert set(words.estimate_country) == {"NA"} and words.push.iloc[0] > 0.5


def test_explain_keeps_the_index(model):
    posts = pd.DataFrame({"body": ["sauna today", None, "qqq", "tram"]}, list("zyxz"))
    words = geokde.explain(posts, model=model, text_field="body")
    assert list(words.index) == list("zzyxz")
    assert list(words.word.fillna("")) == ["sauna", "today", "", "", "tram"]
    words = geokde.explain(pl.Series(["sauna today", "tram"]), model=model)
    assert words["row"].to_list() == [0, 0, 1]
    with pytest.raises(geokde.UsageError, match="text_field"):
        geokde.explain(posts, model=model)


def test_explain_a_place(model):
    assert geokde.explain(place="Helsinki", model=model).word[0] == "sauna"
