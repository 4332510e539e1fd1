from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pytest
from deltalake import DeltaTable

from repstudy.errors import StudyError
from repstudy.lake.extracts import collect, scan
from repstudy.lake.ingested import COMMENTS
from repstudy.lake.store import Lake
from repstudy.lake.table import Table
from repstudy.storage import Location
from tests.lakes import comment, files_that_mention, store, stored

CLUSTERS = Table("clusters", "cluster", (), {"cluster": ("long", "")}, shared=True)


def cluster_rows(*clusters):
    return pa.Table.from_pylist([{"cluster": cluster} for cluster in clusters], CLUSTERS.arrow_schema)


def test_every_reader_agrees_in_a_folder_with_an_awkward_name(new_run, tmp_path):
    run = new_run(tmp_path / "a b [1] {x,y} 100% é#")
    rows = [comment(number, "ann", day=number + 0.123456789) for number in range(5)]
    store(run, rows[:1])
    store(run, rows)
    run.write(run.read(COMMENTS), COMMENTS)
    expected = [(row["id"], row["created_at"]) for row in rows]
    for frame in (stored(run, COMMENTS), scan(run.lake, COMMENTS, 5), collect(run.read(COMMENTS), 5)):
        assert sorted(zip(frame.id, frame.created_at, strict=True)) == expected


def test_deltas_own_connector_reads_and_skips_by_the_statistics(new_run):
    run = new_run()
    store(run, [comment(number, "ann", day=number + 0.123456789) for number in range(5)])
    run.lake.replace_rows(CLUSTERS, cluster_rows(1, 2), "rank")
    comments, clusters = (run.spark.read.format("delta").load(str(run.lake.location(t))) for t in (COMMENTS, CLUSTERS))
    assert comments.where("created_at >= '2010-01-05 02:57:46.666'").select("id").collect() == [("4",)]
    assert sorted(clusters.select("stage", "cluster").collect()) == [("rank", 1), ("rank", 2)]


def test_a_stage_replaces_only_its_own_partition(new_run):
    run = new_run()
    for stage, rows in [("rank", (1,)), ("measure", (2,)), ("measure", (3, 4))]:
        run.lake.replace_rows(CLUSTERS, cluster_rows(*rows), stage)
    assert sorted(stored(run, CLUSTERS).cluster) == [1, 3, 4]


def test_what_another_process_does_to_a_table_is_seen(tmp_path):
    ours, theirs = (Lake(Location.parse(tmp_path)) for _ in range(2))
    assert ours.files(CLUSTERS) == []
    for rows in [(1,), (2, 3)]:
        theirs.replace_rows(CLUSTERS, cluster_rows(*rows), "rank")
        assert tuple(scan(ours, CLUSTERS, 5).cluster) == rows
    ours.location(CLUSTERS).delete()
    assert ours.version(CLUSTERS) is None
    theirs.replace_rows(CLUSTERS, cluster_rows(4), "rank")
    assert (ours.version(CLUSTERS), list(scan(ours, CLUSTERS, 5).cluster)) == (0, [4])


def test_replaced_files_stay_for_a_while_and_those_of_killed_runs_go(new_run):
    run = new_run()

    def left():
        return {str(path) for path in Path(run.lake.location(COMMENTS).path).rglob("*.parquet")}

    store(run, [comment(1, "ann")])
    held, first, mine = run.read(COMMENTS), left(), run.lake.location(COMMENTS) / "notes.parquet"
    (run.lake.new_folder(COMMENTS) / "killed.parquet").write_bytes(b"half")
    mine.write_bytes(b"mine")
    store(run, [comment(2, "bob")])
    current = {run.lake.files(COMMENTS)[0].location.path, mine.path}
    assert left() == first | current
    assert [row.author for row in held.collect()] == ["ann"]
    run.lake.clean(COMMENTS, kept_seconds=0)
    assert left() == current


def test_a_table_takes_the_columns_that_are_declared_now(tmp_path):
    lake, wider = Lake(Location.parse(tmp_path)), replace(CLUSTERS, columns=CLUSTERS.columns | {"size": ("int", "")})

    def rows():
        return DeltaTable(tmp_path / "clusters").to_pyarrow_dataset().to_table().sort_by("stage").to_pylist()

    lake.replace_rows(CLUSTERS, cluster_rows(1), "a")
    lake.replace_rows(wider, pa.table({"cluster": [2], "size": [5]}), "b")
    assert rows() == [{"cluster": 1, "size": None, "stage": "a"}, {"cluster": 2, "size": 5, "stage": "b"}]
    lake.replace(wider, [], "a")
    lake.replace_rows(replace(CLUSTERS, columns={"size": ("string", "")}), pa.table({"size": ["big"]}), "b")
    assert rows() == [{"size": "big", "stage": "b"}]


def test_a_frame_with_other_columns_is_not_written(new_run):
    run = new_run()
    with pytest.raises(ValueError, match="clusters has columns"):
        run.write(run.spark.range(1), CLUSTERS, "rank")


def test_an_extract_past_its_bound_fails_rather_than_truncates(new_run):
    run = new_run()
    store(run, [comment(number, "ann") for number in range(3)])
    for extract in (lambda: scan(run.lake, COMMENTS, 2), lambda: collect(run.read(COMMENTS), 2)):
        with pytest.raises(StudyError, match="limit of 2"):
            extract()


def test_deletion_vectors_are_refused_rather_than_misread(new_run):
    run = new_run()
    store(run, [comment(1, "ann")])
    DeltaTable(str(run.lake.location(COMMENTS))).alter.set_table_properties({"delta.enableDeletionVectors": "true"})
    with pytest.raises(StudyError, match="deletion vectors"):
        run.lake.files(COMMENTS)


def test_erasing_the_history_leaves_no_trace_of_deleted_rows_however_often(tmp_path):
    lake, names = Lake(Location.parse(tmp_path)), Table("names", "name", (), {"name": ("string", "")})
    lake.replace_rows(names, pa.table({"name": ["ann_a", "bob_b", "cat_c"]}))
    for name in ("bob_b", "cat_c"):
        DeltaTable(tmp_path / "names").delete(f"name = '{name}'")
        assert files_that_mention(tmp_path, name)
        lake.erase_history(names)
        assert files_that_mention(tmp_path, name) == []
    assert scan(lake, names, 3).name.tolist() == ["ann_a"]
