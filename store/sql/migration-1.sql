-- Each document is JSON as `rbi show --json` prints it. The other columns are for queries.
CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    document TEXT NOT NULL, -- without its results
    created TEXT AS (document ->> 'created') STORED NOT NULL,
    status TEXT AS (document ->> 'status'),
    title TEXT AS (document ->> 'title')
);

CREATE INDEX runs_by_age ON runs (created);

CREATE TABLE results (
    run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    number INTEGER NOT NULL, -- from 1, oldest first
    document TEXT NOT NULL,
    data TEXT AS (document ->> 'data'),
    equity_final REAL AS (document ->> '$.metrics.equity_final'),
    return_pct REAL AS (document ->> '$.metrics.return_pct'),
    sharpe REAL AS (document ->> '$.metrics.sharpe'),
    max_drawdown_pct REAL AS (document ->> '$.metrics.max_drawdown_pct'),
    trades INTEGER AS (document ->> '$.metrics.trades'),
    PRIMARY KEY (run, number)
);
