from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from assay.records import NewerFormat, Record, now
from assay.storage.ports import Partition, delete_folder, store_once


class Note(Record):
    text: str = ""
    count: int = 0


NOTES = Partition("p", Note)


@pytest.fixture(params=["runtime", "aws_runtime"])
def host(request):
    return request.getfixturevalue(request.param)


def test_a_blob_is_written_once(host):
    assert host.blobs.get("a/b") is None
    assert host.blobs.put("a/b", b"first")
    assert not host.blobs.put("a/b", b"second")
    assert host.blobs.get("a/b") == b"first"


def test_the_loser_of_a_race_goes_on_with_the_winners_record(host):
    store_once(host.blobs, "k", Note(text="winner"))
    assert store_once(host.blobs, "k", Note(text="loser")).text == "winner"


def test_deleting_a_folder_spares_its_namesakes(host):
    for key in ("users/a/1", "users/a/deep/2", "users/ab/3"):
        host.blobs.put(key, b"x")
    assert len(list(host.blobs.keys("users/a"))) == 2
    delete_folder(host.blobs, "users/a")
    assert list(host.blobs.keys("users")) == ["users/ab/3"]
    host.blobs.delete("never/there")


def test_an_item_is_put_if_absent_and_swapped_only_from_its_current_revision(host):
    items = host.items
    assert items.put("p", "k", Note(text="one"))
    assert not items.put("p", "k", Note(text="two"))
    first = items.get("p", "k")
    assert items.put("p", "k", Note(text="three"), replacing=first)
    assert not items.put("p", "k", Note(text="four"), replacing=first)
    assert NOTES.get(items, "k").text == "three"


def test_a_swap_does_not_bring_back_a_deleted_item(host):
    host.items.put("p", "k", Note())
    stale = host.items.get("p", "k")
    host.items.delete("p", "k")
    assert not host.items.put("p", "k", Note(), replacing=stale)
    host.items.put("p", "k", Note())
    assert not host.items.put("p", "k", Note(), replacing=stale)


def test_an_expired_item_is_absent(host):
    host.items.put("p", "k", Note(), expires=now() - timedelta(seconds=5))
    assert host.items.get("p", "k") is None
    assert list(host.items.query("p")) == []
    assert host.items.put("p", "k", Note(text="new"))


def test_a_query_is_ordered_literal_and_complete_across_pages(host, monkeypatch):
    monkeypatch.setattr("assay.storage.sqlite._PAGE", 2)
    keys = ["a%/1", "a%/2", "a%/3", "a%/4", "a%/é"]
    for key in [*reversed(keys), "ab/1", "A%/1"]:
        host.items.put("p", key, Note(text="x" * 300_000))
    host.items.put("other", "a%/0", Note())
    assert [item.key for item in host.items.query("p", "a%/")] == keys


def test_concurrent_updates_are_all_kept(host):
    def add(_):
        NOTES.update(host.items, "k", lambda note: Note(count=(note.count if note else 0) + 1))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(20)))
    assert NOTES.get(host.items, "k").count == 20


def test_an_oversized_item_is_refused_on_both_hosts(host):
    with pytest.raises(ValueError, match="belongs in a blob"):
        host.items.put("p", "k", Note(text="x" * 400_000))


def test_a_record_of_a_newer_format_asks_for_an_upgrade():
    with pytest.raises(NewerFormat, match="upgrade"):
        Note.model_validate_json('{"format_version": 99}')


@pytest.mark.parametrize("key", ["../x", "a/../../x", "/x", "a//b", ""])
def test_a_blob_key_cannot_leave_its_folder(runtime, key):
    with pytest.raises(ValueError, match="not a blob key"):
        runtime.blobs.put(key, b"")


def test_a_partition_adds_once_puts_over_and_finds_nothing_under_an_impossible_key(host):
    items = host.items
    assert [NOTES.add(items, "k", Note(count=count)) for count in (1, 2)] == [True, False]
    assert NOTES.by_key(items) == {"k": Note(count=1)}
    NOTES.put(items, "k", Note(count=3))
    NOTES.below("other").put(items, "k", Note(count=4))
    assert list(NOTES.all(items)) == [Note(count=3)]
    assert [NOTES.get(items, key) for key in ("", "k" * 2000, "é" * 600)] == [None] * 3
