-- Schedules. Times are Unix seconds unless they are text.

-- What a schedule is bound to, and what it has found, is in its run. This is when it runs next, and
-- what must not be in a run's directory.
CREATE TABLE schedules (
    id TEXT PRIMARY KEY,
    run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    is_from_request INTEGER NOT NULL,
    every INTEGER NOT NULL,
    webhook TEXT,
    secret TEXT, -- NULL for RBI_WEBHOOK_SECRET
    due INTEGER NOT NULL DEFAULT (unixepoch()),
    begun INTEGER NOT NULL DEFAULT 0, -- 0 from when it is asked for until a tick begins
    checked INTEGER,
    revision INTEGER NOT NULL DEFAULT 0 -- that of the run's record, once its events are here
);

CREATE INDEX schedules_by_run ON schedules (run);
CREATE INDEX schedules_by_account ON schedules (account);

-- The outbox.
CREATE TABLE schedule_events (
    place INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    schedule TEXT NOT NULL REFERENCES schedules ON DELETE CASCADE,
    body TEXT NOT NULL,
    created INTEGER NOT NULL DEFAULT (unixepoch()),
    delivery TEXT NOT NULL, -- none, pending, delivered or failed
    tries INTEGER NOT NULL DEFAULT 0,
    due INTEGER NOT NULL DEFAULT 0,
    is_refused INTEGER NOT NULL DEFAULT 0, -- the receiver is up, so later events need not wait
    problem TEXT
);

CREATE INDEX schedule_events_in_order ON schedule_events (schedule, place);
CREATE INDEX schedule_events_pending ON schedule_events (schedule, due) WHERE delivery = 'pending';

-- Apart from the backtests, so that no list or ranking sees them.
CREATE TABLE scheduled_results (
    run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    number INTEGER NOT NULL, -- from 1, oldest first
    follows INTEGER NOT NULL, -- how many of the run's other results are older
    document TEXT NOT NULL,
    PRIMARY KEY (run, number)
);
