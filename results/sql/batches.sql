-- name: reserve
INSERT INTO batch_sources VALUES (:source, :run) ON CONFLICT (source) DO NOTHING;

SELECT json_object('run', run, 'is_listed', run IN (SELECT id FROM runs))
FROM batch_sources WHERE source = :source;

-- name: runs-of
SELECT json_group_object(source, run)
FROM batch_sources WHERE source IN (SELECT value FROM json_each(:sources));

-- name: count-trials
SELECT count(*) FROM (
    SELECT DISTINCT bars, run, variant FROM batch_trials
    WHERE bars IN (SELECT value FROM json_each(:bars)) AND run IS NOT :without
);

-- name: promising
SELECT json_object('run', run, 'result', json(document))
FROM batch_trials JOIN results USING (run, number)
WHERE grade = 'worth_watching' AND bars IN (SELECT value FROM json_each(:bars))
    AND counted < :trials;

-- name: behind
SELECT DISTINCT json_quote(run) FROM batch_trials
WHERE run IN (SELECT value FROM json_each(:runs))
    AND +bars IN (SELECT value FROM json_each(:bars)) AND counted < :trials;

-- name: waiting
SELECT json_quote(run) FROM listing
WHERE status = 'awaiting_approval' AND account = 'local' AND is_latest ORDER BY created;
