-- Studio's tables, applied at every start.
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA foreign_keys = ON;

CREATE TABLE IF NOT EXISTS accounts (
    email TEXT PRIMARY KEY COLLATE NOCASE,
    name TEXT NOT NULL,
    password_hash TEXT NOT NULL
);

CREATE TABLE IF NOT EXISTS sessions (
    token TEXT PRIMARY KEY,
    csrf_token TEXT NOT NULL,
    email TEXT NOT NULL REFERENCES accounts,
    expires_at INTEGER NOT NULL DEFAULT (unixepoch('now', '+7 days'))
);

CREATE TABLE IF NOT EXISTS projects (
    id TEXT PRIMARY KEY DEFAULT (lower(hex(randomblob(8)))),
    title TEXT NOT NULL,
    archived INTEGER NOT NULL DEFAULT FALSE
);

CREATE TABLE IF NOT EXISTS pages (
    id TEXT PRIMARY KEY DEFAULT (lower(hex(randomblob(8)))),
    project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    title TEXT NOT NULL,
    blocks TEXT NOT NULL DEFAULT '[]', -- JSON
    revision INTEGER NOT NULL DEFAULT 0,
    saved_by TEXT
);

CREATE INDEX IF NOT EXISTS pages_by_project ON pages (project_id);

CREATE TABLE IF NOT EXISTS files (
    id TEXT PRIMARY KEY DEFAULT (lower(hex(randomblob(8)))),
    project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    name TEXT NOT NULL,
    media_type TEXT NOT NULL,
    content BLOB NOT NULL
);

CREATE INDEX IF NOT EXISTS files_by_project ON files (project_id);

CREATE TABLE IF NOT EXISTS runs (
    id TEXT PRIMARY KEY DEFAULT (lower(hex(randomblob(8)))),
    project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    input TEXT NOT NULL
);

CREATE INDEX IF NOT EXISTS runs_by_project ON runs (project_id);

CREATE TABLE IF NOT EXISTS run_events (
    run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    final INTEGER NOT NULL,
    event TEXT NOT NULL, -- JSON
    PRIMARY KEY (run_id, position)
);

CREATE TABLE IF NOT EXISTS exports (
    id TEXT PRIMARY KEY DEFAULT (lower(hex(randomblob(8)))),
    project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    file_id TEXT REFERENCES files,
    error TEXT
);

CREATE TABLE IF NOT EXISTS seeds (
    name TEXT PRIMARY KEY,
    version INTEGER NOT NULL
);
