-- name: enter
-- Replaces the trials of :run, and of those of :runs that nobody has entered meanwhile. Each of
-- :trials is [run, SHA-256 of the bars, code, variant, sweep].
INSERT OR IGNORE INTO uncounted_runs SELECT id, :account FROM runs WHERE id = :run;

DELETE FROM trials
WHERE run IN (SELECT run FROM json_each(:runs) JOIN uncounted_runs ON run = value);

INSERT OR IGNORE INTO tried_bars (account, sha256, history)
SELECT :account, key, key FROM json_each(:snapshots);

INSERT OR IGNORE INTO trials (run, bars, code, variant, sweep)
SELECT run, tried_bars.id, value ->> 2, value ->> 3, value ->> 4
FROM json_each(:trials) CROSS JOIN uncounted_runs CROSS JOIN tried_bars
WHERE run = value ->> 0 AND tried_bars.account = :account AND sha256 = value ->> 1;

DELETE FROM uncounted_runs WHERE run IN (SELECT value FROM json_each(:runs));

-- name: leave-uncounted
INSERT OR IGNORE INTO uncounted_runs SELECT id, :account FROM runs WHERE id = :run;

-- name: describe
-- Bars that were unread join every history that they agree with, by the shortest span that both have.
UPDATE tried_bars SET history = :sha256
WHERE account = :account AND history IN (
    SELECT known.history FROM tried_bars AS fresh CROSS JOIN tried_bars AS known
    WHERE fresh.account = :account AND fresh.sha256 = :sha256 AND coalesce(fresh.step, 0) = 0
        AND known.account = :account
        AND coalesce(moves_agree(known.days, :days), moves_agree(known.weeks, :weeks),
                     moves_agree(known.months, :months))
);

UPDATE tried_bars SET step = :step, days = :days, weeks = :weeks, months = :months
WHERE account = :account AND sha256 = :sha256 AND coalesce(step, 0) = 0;

-- name: count
-- On another instrument, what was also tried on this one counts, and the same code at least once.
WITH
own_history AS (SELECT history FROM tried_bars WHERE account = :account AND sha256 = :sha256),
own_bars AS MATERIALIZED (
    SELECT id, step, sha256 FROM tried_bars WHERE account = :account AND history IN own_history
),
other_bars AS (
    SELECT id, step, history FROM tried_bars WHERE account = :account AND history NOT IN own_history
),
here AS NOT MATERIALIZED (
    SELECT run, code, variant, sweep, step FROM own_bars CROSS JOIN trials ON bars = id
),
elsewhere AS MATERIALIZED (
    SELECT max(count(DISTINCT variant + step) FILTER (WHERE variant IN (SELECT variant FROM here)), 1)
               AS tries,
           count(DISTINCT sweep) FILTER (WHERE sweep IN (SELECT sweep FROM here WHERE sweep)) AS sweeps
    FROM (SELECT 1 FROM other_bars LIMIT 1)
        CROSS JOIN trials INDEXED BY trials_by_code CROSS JOIN other_bars ON id = bars
    WHERE code IN (SELECT code FROM here)
    GROUP BY history
)
SELECT json_object(
    'here', count(DISTINCT variant + step),
    'runs', count(DISTINCT run),
    'elsewhere', (SELECT coalesce(sum(tries), 0) FROM elsewhere),
    'sweeps', count(DISTINCT nullif(sweep, 0)) + (SELECT coalesce(sum(sweeps), 0) FROM elsewhere),
    'highest', (
        SELECT max((SELECT max(counted) FROM verdicts
                    WHERE account = :account AND verdicts.sha256 = own_bars.sha256))
        FROM own_bars
    ),
    'uncounted', json((SELECT json_group_array(run) FROM uncounted_runs WHERE account = :account)),
    'unread', json((
        SELECT json_group_array(sha256) FROM tried_bars WHERE account = :account AND step IS NULL
    ))
)
FROM here;

-- name: promising
-- Those on any of :snapshots, and those on an instrument where code of :run was tried.
WITH touched AS (
    SELECT history FROM tried_bars
    WHERE id IN (SELECT bars FROM trials WHERE code IN (SELECT code FROM trials WHERE run = :run))
        AND +account = :account
    UNION
    SELECT history FROM tried_bars
    WHERE account = :account AND sha256 IN (SELECT value FROM json_each(:snapshots))
)
SELECT json_object('run', run, 'data_sha256', sha256, 'trials', counted, 'luck', json_object(
    'sharpe', document -> '$.luck.sharpe', 'beyond_market', document -> '$.luck.beyond_market'
))
FROM verdicts INDEXED BY verdicts_promising
    CROSS JOIN tried_bars USING (account, sha256) CROSS JOIN results USING (run, number)
WHERE verdicts.account = :account AND grade = 'worth_watching' AND history IN touched;

-- name: behind
SELECT DISTINCT json_quote(run)
FROM json_each(:counts) CROSS JOIN verdicts
WHERE account = :account AND sha256 = key AND counted < value ->> 'trials'
    AND +run IN (SELECT value FROM json_each(:runs));
