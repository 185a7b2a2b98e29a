"""Editing a log behind afflict's back, with nothing but sqlite3, json and hashlib."""

import json
import sqlite3
from contextlib import closing
from hashlib import sha256

NUMBER, BRANCH, COMMAND, AUTHOR, WALL_MS, EVENTS, IDENTITY, RESTORES, SOURCE, REQUEST, SEED = range(
    11
)


def key(number, line=1):
    return (line << 32) + number


def sql(path, statement, *parameters):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement, parameters).fetchall()


def stored(path, number, line=1):
    ((body,),) = sql(path, "SELECT body FROM records WHERE id = ?", key(number, line))
    return json.loads(body)


def overwrite(path, number, record, line=1):
    body = json.dumps(record, separators=(",", ":"), ensure_ascii=False).encode()
    sql(path, "UPDATE records SET body = ? WHERE id = ?", body, key(number, line))


def rehash(path):
    """Make every hash, `at_hash` and checksum agree again with the bytes as they are now."""
    with closing(sqlite3.connect(path)) as database, database:

        def chain(line, previous):
            hashes = {}
            query = "SELECT id, body FROM records WHERE id >> 32 = ? ORDER BY id"
            for id_, body in database.execute(query, (line,)).fetchall():
                hashes[id_ - key(0, line)] = previous = sha256(previous + body).digest()
                database.execute("UPDATE records SET hash = ? WHERE id = ?", (previous, id_))
            return hashes

        hashes = {None: {0: bytes(32)}}
        journal = database.execute("SELECT id, body FROM records WHERE id >> 32 = 0").fetchall()
        for id_, body in journal:
            if (branch := json.loads(body))["type"] == "branch":
                past = {n: h for n, h in hashes[branch["parent"]].items() if n <= branch["at"]}
                hashes[branch["name"]] = past | chain(branch["line"], past[branch["at"]])
                branch["at_hash"] = past[branch["at"]].hex() if branch["parent"] else ""
                body = json.dumps(branch, separators=(",", ":")).encode()
                database.execute("UPDATE records SET body = ? WHERE id = ?", (body, id_))
        chain(0, bytes(32))
        query = "SELECT id, hash, state FROM snapshots JOIN records USING (id)"
        for id_, digest, state in database.execute(query).fetchall():
            checksum = sha256(digest + state).digest()
            database.execute("UPDATE snapshots SET checksum = ? WHERE id = ?", (checksum, id_))


def forge(path, number, change, line=1):
    """Change one record in place, and cover the tracks."""
    record = stored(path, number, line)
    change(record)
    overwrite(path, number, record, line)
    rehash(path)


def every_record(path):
    return sql(path, "SELECT * FROM records ORDER BY id")
