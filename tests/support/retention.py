"""Makes time pass for a laptop's store."""

import os
import time
from datetime import timedelta
from pathlib import Path

from assay.conversations.store import ConversationStore
from assay.records import now


def age_files(days, folder=".assay/blobs"):
    """Only the files' times change. What is stored in them and in the database does not."""
    then = time.time() - days * 86_400
    for path in Path(folder).rglob("*"):
        os.utime(path, (then, then))


def outlive(runtime, user):
    """Put a user's conversations past their retention. `user` is a pseudonym."""
    for key, head in list(ConversationStore(runtime.blobs, runtime.items).heads()):
        if head.user == user:
            partition = f"conversations/{key[0]}"
            item = runtime.items.get(partition, key)
            runtime.items.put(partition, key, head, replacing=item, expires=now() - timedelta(seconds=1))
    age_files(400, f".assay/blobs/users/{user}")
