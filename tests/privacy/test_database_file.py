import random
import re
from contextlib import closing
from pathlib import Path

from assay.records import Record
from assay.storage.sqlite import SqliteItems


class Said(Record):
    text: str


def test_rows_that_moved_between_pages_leave_no_copy_beside_another_connection():
    chance, numbers = random.Random(0), range(1500)
    with closing(SqliteItems(Path("items.sqlite"))) as server, closing(SqliteItems(Path("items.sqlite"))) as items:
        for _ in range(3):
            for number in chance.sample(numbers, len(numbers)):
                said = Said(text=f"<word {number}>" * chance.randrange(5, 80))
                server.put("said", str(number), said, replacing=server.get("said", str(number)))
        for number in numbers[::2]:
            items.delete("said", str(number))
        items.purge_deleted()
        on_disk = b"".join(path.read_bytes() for path in Path().glob("items.sqlite*"))
        assert set(map(int, re.findall(rb"<word (\d+)>", on_disk))) == set(numbers[1::2])
