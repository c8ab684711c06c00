from pathlib import Path

import pytest

from assay import InputError
from assay.files.documents import read_text
from assay.files.tables import open_table


def test_a_name_that_no_file_can_have_is_refused():
    name = Path("cases\0.csv")
    with pytest.raises(InputError, match="cannot hold that character"):
        read_text(name)
    with pytest.raises(InputError, match="cannot hold that character"), open_table(name, []):
        pass
