import datetime
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from privsieve.formats.arrow.columns import ArrowChunk
from support import EMAIL, everything_in, released, run, table, write

DROPPED = "a value of the dropped row"


def every_type(address, rows=slice(None)):
    def three(value, kind=None, plain=None):
        return pa.array([value(DROPPED), plain, value(f"to {address}")][rows], kind)

    def ordinary(values, kind=None):
        return pa.array(values[rows], kind)

    columns = {
        "id": ordinary([10, 11, 12]),
        "robots": ordinary(["noai", None, "index"]),
        "text": three(str, plain="hello"),
        "large": three(str, pa.large_string()),
        "view": three(str, pa.string_view()),
        "raw": three(str.encode, pa.binary()),
        "category": three(str, plain="hello").dictionary_encode(),
        "messages": three(lambda text: [{"role": "user", "content": text}, {"role": None, "content": "ok"}], plain=[]),
        "pairs": three(lambda text: [("k", text)], pa.map_(pa.string(), pa.string())),
        "fixed": three(lambda text: ["x", text], pa.list_(pa.string(), 2), plain=["y", None]),
        "seen": ordinary([1, 2, 3], pa.timestamp("ns", "UTC")),
        "day": ordinary([datetime.date(2020, 1, 2)] * 3),
        "flag": ordinary([True, False, None]),
    }
    return pa.table(columns).replace_schema_metadata({"huggingface": '{"info": {}}'})


def write_arrow(new):
    def writer(content, path):
        with new(path, content.schema) as sink:
            sink.write_table(content, max_chunksize=2)

    return writer


@pytest.mark.parametrize(
    ("name", "save", "load"),
    [
        ("a.parquet", pq.write_table, pq.read_table),
        ("a.arrow", write_arrow(pa.ipc.new_stream), lambda path: pa.ipc.open_stream(path).read_all()),
        ("a.feather", write_arrow(pa.ipc.new_file), lambda path: pa.ipc.open_file(path).read_all()),
    ],
)
def test_every_type_is_scanned_and_nothing_removed_stays_in_the_file(tmp_path, name, save, load):
    save(every_type(EMAIL), tmp_path / name)
    summary = run(tmp_path / name, tmp_path / "out")
    assert (summary.kept, summary.changed, summary.dropped, summary.findings["EMAIL_ADDRESS"]) == (1, 1, 1, 8)
    result = load(tmp_path / "out/release/shards" / name)
    assert result.schema.equals(load(tmp_path / name).schema, check_metadata=True)
    assert result.to_pylist() == every_type("<EMAIL_ADDRESS>", slice(1, None)).to_pylist()
    assert {finding["record_id"] for finding in table(tmp_path / "out", "findings")} == {"10", "12"}
    stored = everything_in(tmp_path / "out")
    assert EMAIL.encode() not in stored
    assert DROPPED.encode() not in stored


texts = st.none() | st.text(max_size=4)
turns = st.none() | st.lists(st.none() | st.fixed_dictionaries({"a": texts, "b": st.none() | st.lists(texts)}))
NESTED = pa.schema({"t": pa.string(), "m": pa.list_(pa.struct({"a": pa.string(), "b": pa.list_(pa.string())}))})


@given(st.lists(st.fixed_dictionaries({"t": texts, "m": turns}), min_size=2, max_size=6), st.data())
def test_edits_land_on_the_strings_that_were_read(rows, data):
    batch = pa.RecordBatch.from_pylist(rows, NESTED).slice(1)
    offsets = st.sets(st.integers(0, batch.num_rows - 1))
    dropped, edited = data.draw(offsets), data.draw(offsets)
    records = ArrowChunk(batch, 0).batch().records()
    for offset in edited:
        records[offset].texts = [f"{text}!" for text in records[offset].texts]
    rebuilt = ArrowChunk(batch, 0).revised({offset: records[offset] for offset in edited} | dict.fromkeys(dropped))
    assert [r.texts for r in ArrowChunk(rebuilt, 0).batch().records()] == [
        r.texts for r in records if r.row not in dropped
    ]


def test_codec_and_row_groups_are_kept(tmp_path):
    content = pa.table({"text": ["plain"] * 9 + [EMAIL]})
    pq.write_table(content, tmp_path / "a.parquet", compression="gzip", row_group_size=4)
    run(tmp_path / "a.parquet", tmp_path / "out")
    about = pq.read_metadata(tmp_path / "out/release/shards/a.parquet")
    assert [about.row_group(n).num_rows for n in range(about.num_row_groups)] == [4, 4, 2]
    assert about.row_group(0).column(0).compression == "GZIP"


@pytest.mark.parametrize("seed", range(4))
def test_row_groups_that_are_read_together_are_written_apart(tmp_path, seed):
    rng, groups, source = random.Random(seed), [], tmp_path / "a.parquet"
    with pq.ParquetWriter(source, pa.schema([("text", pa.string()), ("robots", pa.string())])) as writer:
        for size in rng.choices([0, 1, 3, 40, 5000], k=14):
            robots = rng.choices(["noai", "index"], [rng.choice([0, 1, 99]), 1], k=size)
            texts = [f"row {len(groups)}/{row}" for row in range(size)]
            writer.write_table(pa.table([texts, robots], schema=writer.schema))
            groups.append([text for text, says in zip(texts, robots, strict=True) if says == "index"])
    run(source, tmp_path / "out")
    file = pq.ParquetFile(tmp_path / "out/release/shards/a.parquet")
    written = [file.read_row_group(group)["text"].to_pylist() for group in range(file.num_row_groups)]
    assert written == list(filter(None, groups))


def test_field_names_and_metadata_are_cleaned(tmp_path):
    content = pa.table({"votes": [{EMAIL: f"from {EMAIL}"}]}).replace_schema_metadata({"author": EMAIL})
    pq.write_table(content, tmp_path / "a.parquet")
    assert not run(tmp_path / "a.parquet", tmp_path / "out").problems
    result = pq.read_table(tmp_path / "out/release/shards/a.parquet")
    assert result.schema.metadata == {b"author": b"<EMAIL_ADDRESS>"}
    assert list(result["votes"][0].as_py().values()) == ["from <EMAIL_ADDRESS>"]
    assert b"tollivant" not in everything_in(tmp_path / "out")


def test_a_phone_number_stored_as_an_integer_is_removed(tmp_path):
    pq.write_table(pa.table({"phone": [4153827016, None], "views": [4153829999, 1]}), tmp_path / "a.parquet")
    run(tmp_path / "a.parquet", tmp_path / "out")
    assert pq.read_table(tmp_path / "out/release/shards/a.parquet")[:1].to_pylist() == [
        {"phone": None, "views": 4153829999}
    ]


def test_a_birth_date_stored_as_a_timestamp_is_read():
    born = pa.array([datetime.datetime(1984, 3, 27)], pa.timestamp("s"))
    batch = pa.record_batch({"birth_date": born, "seen": born})
    [record] = ArrowChunk(batch, 0).batch().records()
    assert record.texts == ["1984-03-27 00:00:00"]
    record.texts = [""]
    assert ArrowChunk(batch, 0).revised({0: record}).to_pylist() == [{"birth_date": None, "seen": born[0].as_py()}]


def test_bytes_of_an_unknown_kind_are_never_released(tmp_path):
    pq.write_table(pa.table({"audio": [b"RIFF\xff\xfe" * 50, b"\xff" * 16]}), tmp_path / "a.parquet")
    summary = run(tmp_path / "a.parquet", tmp_path / "out")
    assert (summary.kept, summary.unreadable) == (1, 1)
    assert "the column audio holds bytes" in summary.problems[0]


@pytest.mark.parametrize(("name", "save"), [("a.parquet", pq.write_table), ("a.arrow", write_arrow(pa.ipc.new_stream))])
def test_a_cut_table_is_not_released(tmp_path, name, save):
    save(pa.table({"text": [f"row {n}" * 20 for n in range(100)]}), tmp_path / name)
    write(tmp_path / name, (tmp_path / name).read_bytes()[:-101])
    assert "cut short" in run(tmp_path / name, tmp_path / "out").problems[0]
    assert not released(tmp_path / "out")


def test_datasets_opens_what_it_saved(tmp_path):
    import datasets

    features = datasets.Features({"text": datasets.Value("string"), "label": datasets.ClassLabel(names=["no", "yes"])})
    original = datasets.Dataset.from_dict({"text": ["fine", f"ask {EMAIL}"], "label": [0, 1]}, features)
    original.save_to_disk(tmp_path / "in/saved")
    original.to_parquet(tmp_path / "in/train.parquet")
    assert not run(tmp_path / "in", tmp_path / "out").problems
    shards = tmp_path / "out/release/shards"
    from_parquet = datasets.Dataset.from_parquet(str(shards / "train.parquet"), cache_dir=tmp_path / "cache")
    for loaded in (datasets.load_from_disk(shards / "saved"), from_parquet):
        assert loaded.features == features
        assert loaded.to_dict() == {"text": ["fine", "ask <EMAIL_ADDRESS>"], "label": [0, 1]}


CARD = 4539148803436467


def test_a_number_in_a_map_is_read_by_its_own_key(tmp_path):
    counts = pa.array([[("card", 1)], [("age", 3), ("card", CARD)]], pa.map_(pa.string(), pa.int64()))
    pq.write_table(pa.table({"m": counts, "robots": ["noai", "all"], "text": ["", EMAIL]}), tmp_path / "a.parquet")
    run(tmp_path / "a.parquet", tmp_path / "out")
    assert pq.read_table(tmp_path / "out/release/shards/a.parquet").to_pylist() == [
        {"m": [("age", 3), ("card", None)], "robots": "all", "text": "<EMAIL_ADDRESS>"}
    ]


def test_integers_that_pandas_stored_as_floats_are_read(tmp_path):
    write(tmp_path / "in/a.jsonl", f'{{"card": {CARD}.0, "size": 1234567.0}}\n')
    write(tmp_path / "in/a.csv", f"card,size\n{CARD}.0,1234567.0\n")
    pq.write_table(pa.table({"card": [float(CARD)], "size": [1234567.0]}), tmp_path / "in/a.parquet")
    run(tmp_path / "in", tmp_path / "out")
    files = released(tmp_path / "out")
    assert files["a.jsonl"] == b'{"card": null, "size": 1234567.0}\n'
    assert files["a.csv"] == b"card,size\n<CREDIT_CARD>,1234567.0\n"
    assert pq.read_table(pa.BufferReader(files["a.parquet"])).to_pylist() == [{"card": None, "size": 1234567.0}]
