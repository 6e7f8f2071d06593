"""Makes Studio's database refuse any project whose title is "Boom"."""

import os
import sqlite3

database = sqlite3.connect(os.environ["STUDIO_DATABASE"])
for change in ["INSERT", "UPDATE"]:
    database.execute(
        f"CREATE TRIGGER boom_{change} BEFORE {change} ON projects WHEN new.title = 'Boom' "
        "BEGIN SELECT raise(ABORT, 'the disk is on fire'); END"
    )
