-- The service, and an index of the runs for lists. Times are Unix seconds unless they are text.

CREATE TABLE accounts (
    name TEXT PRIMARY KEY,
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    limits TEXT NOT NULL DEFAULT '{}', -- those that are not the default
    data_bytes INTEGER NOT NULL DEFAULT 0,
    last_turn INTEGER NOT NULL DEFAULT 0, -- rises each time that the queue serves an account
    is_closing INTEGER NOT NULL DEFAULT 0
);

INSERT INTO accounts (name) VALUES ('local');

CREATE TABLE tokens (
    id TEXT PRIMARY KEY,
    account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    hash TEXT NOT NULL,
    label TEXT,
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    link_expires INTEGER -- only for the token of a sign-in link
);

CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    hash TEXT NOT NULL,
    token TEXT REFERENCES tokens ON DELETE CASCADE, -- NULL after a sign-in link
    expires INTEGER NOT NULL
);

CREATE TABLE service (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE activity (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    event TEXT NOT NULL,
    address TEXT,
    detail TEXT NOT NULL
);

CREATE INDEX activity_by_account ON activity (account, id);

CREATE TABLE usage (
    account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    quota TEXT NOT NULL,
    ends INTEGER NOT NULL, -- of the minute or the day
    used INTEGER NOT NULL,
    PRIMARY KEY (account, quota, ends)
);

CREATE TABLE run_sizes (
    run TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    account TEXT NOT NULL,
    bytes INTEGER NOT NULL
);

CREATE INDEX run_sizes_by_account ON run_sizes (account, bytes);

CREATE TABLE run_snapshots (
    run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    account TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    PRIMARY KEY (run, sha256)
);

CREATE INDEX run_snapshots_by_hash ON run_snapshots (account, sha256);

CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run TEXT NOT NULL UNIQUE REFERENCES runs ON DELETE CASCADE,
    account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    work TEXT NOT NULL,
    started INTEGER, -- NULL while it waits
    tries INTEGER NOT NULL DEFAULT 0,
    status TEXT AS (iif(started IS NULL, 'queued', 'running'))
);

CREATE INDEX jobs_by_account ON jobs (account, started);

CREATE TABLE request_keys (
    account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    key TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    run TEXT NOT NULL,
    expires INTEGER NOT NULL,
    PRIMARY KEY (account, key)
);

-- A row for each result, and one numbered 0 for a run with none. It follows store/ranking.h.
-- Scores are millionths, so that a cursor can name one exactly, and the highest comes first.
CREATE TABLE listing (
    run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    number INTEGER NOT NULL,
    is_latest INTEGER NOT NULL,
    account TEXT NOT NULL,
    created TEXT NOT NULL,
    status TEXT, -- the job's, while the run has one
    grade TEXT,
    data TEXT,
    words TEXT NOT NULL,
    by_return INTEGER NOT NULL,
    by_excess INTEGER NOT NULL,
    by_cagr INTEGER NOT NULL,
    by_sharpe INTEGER NOT NULL,
    by_sortino INTEGER NOT NULL,
    by_drawdown INTEGER NOT NULL,
    by_win_rate INTEGER NOT NULL,
    by_trades INTEGER NOT NULL,
    summary TEXT NOT NULL, -- JSON, ready to send
    PRIMARY KEY (run, number)
);

-- With one window only: with two, SQLite would compute the view for every run to find one.
CREATE VIEW graded AS
SELECT
    runs.id AS run,
    coalesce(number, 0) AS number,
    number IS max(number) OVER its_results AS is_latest,
    runs.created,
    runs.status,
    runs.title,
    runs.document AS head,
    data,
    results.document ->> 'strategy' AS strategy,
    results.document -> 'metrics' AS metrics,
    iif(
        instr(
            group_concat(printf('(%d)', results.document ->> 'attempt'))
                FILTER (WHERE instr(results.document -> 'checks', '"fail"')) OVER its_results,
            printf('(%d)', results.document ->> 'attempt')
        ),
        'invalid',
        results.document ->> '$.verdict.grade'
    ) AS grade
FROM runs LEFT JOIN results ON results.run = runs.id
WINDOW its_results AS (PARTITION BY runs.id);

-- A strategy that never traded would otherwise have the best drawdown of all.
CREATE VIEW fresh_listing AS
SELECT
    run,
    number,
    is_latest,
    coalesce(head ->> 'account', 'local'),
    created,
    shown_status,
    grade,
    data,
    printf('%s%s%s%s%s%s%s', run, char(10), title, char(10), head ->> '$.source.location',
           char(10), strategy),
    coalesce(CAST(scale * (metrics ->> 'return_pct') AS INTEGER), lowest),
    coalesce(CAST(scale * ((metrics ->> 'return_pct') - (metrics ->> 'buy_hold_return_pct'))
                  AS INTEGER), lowest),
    coalesce(CAST(scale * (metrics ->> 'cagr_pct') AS INTEGER), lowest),
    coalesce(CAST(scale * (metrics ->> 'sharpe') AS INTEGER), lowest),
    coalesce(CAST(scale * (metrics ->> 'sortino') AS INTEGER), lowest),
    coalesce(CAST(scale * (metrics ->> 'max_drawdown_pct') AS INTEGER), lowest),
    coalesce(CAST(scale * (metrics ->> 'win_rate_pct') AS INTEGER), lowest),
    coalesce(CAST(scale * (metrics ->> 'trades') AS INTEGER), lowest),
    json_object(
        'run', run, 'status', shown_status, 'created', created, 'title', title,
        'kind', head ->> '$.source.kind', 'parent', head ->> 'parent', 'grade', grade,
        'cancelled', json(coalesce(head -> 'cancelled', 'false')),
        'result', json(iif(number = 0, NULL, json_object(
            'number', number, 'data', data, 'strategy', strategy,
            'metrics', json_object(
                'return_pct', metrics ->> 'return_pct',
                'buy_hold_return_pct', metrics ->> 'buy_hold_return_pct',
                'cagr_pct', metrics ->> 'cagr_pct',
                'sharpe', metrics ->> 'sharpe',
                'sortino', metrics ->> 'sortino',
                'max_drawdown_pct', metrics ->> 'max_drawdown_pct',
                'win_rate_pct', metrics ->> 'win_rate_pct',
                'trades', metrics ->> 'trades'
            )
        )))
    )
FROM (
    SELECT *, -9223372036854775807 AS lowest,
           coalesce((SELECT status FROM jobs WHERE jobs.run = graded.run), status) AS shown_status,
           iif(grade IS NOT 'invalid' AND metrics ->> 'trades' > 0, 1e6, NULL) AS scale
    FROM graded
);

INSERT INTO listing SELECT * FROM fresh_listing;

-- The last columns let a filtered walk stay inside the index.
CREATE INDEX listing_by_age ON listing (account, created, run, is_latest);
CREATE INDEX listing_by_status ON listing (status, account, created, run, is_latest, grade);
CREATE INDEX listing_by_grade ON listing (account, grade, created, run, is_latest, status);
CREATE INDEX listing_by_return ON listing (account, by_return, created, run, is_latest, status, grade);
CREATE INDEX listing_by_excess ON listing (account, by_excess, created, run, is_latest, status, grade);
CREATE INDEX listing_by_cagr ON listing (account, by_cagr, created, run, is_latest, status, grade);
CREATE INDEX listing_by_sharpe ON listing (account, by_sharpe, created, run, is_latest, status, grade);
CREATE INDEX listing_by_sortino ON listing (account, by_sortino, created, run, is_latest, status, grade);
CREATE INDEX listing_by_drawdown ON listing (account, by_drawdown, created, run, is_latest, status, grade);
CREATE INDEX listing_by_win_rate ON listing (account, by_win_rate, created, run, is_latest, status, grade);
CREATE INDEX listing_by_trades ON listing (account, by_trades, created, run, is_latest, status, grade);

CREATE TRIGGER status_changed AFTER UPDATE OF status ON listing BEGIN
    UPDATE listing SET summary = json_set(summary, '$.status', new.status) WHERE rowid = new.rowid;
END;

CREATE TRIGGER job_added AFTER INSERT ON jobs BEGIN
    UPDATE listing SET status = new.status WHERE run = new.run;
END;

CREATE TRIGGER job_changed AFTER UPDATE OF started ON jobs BEGIN
    UPDATE listing SET status = new.status WHERE run = new.run;
END;

CREATE TRIGGER job_ended AFTER DELETE ON jobs BEGIN
    UPDATE listing SET status = (SELECT status FROM runs WHERE id = old.run) WHERE run = old.run;
END;
