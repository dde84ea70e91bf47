-- name: reserve
INSERT INTO batch_sources VALUES (:source, :run) ON CONFLICT (source) DO NOTHING;

SELECT json_object('run', run, 'is_listed', run IN (SELECT id FROM runs))
FROM batch_sources WHERE source = :source;

-- name: runs-of
SELECT json_group_object(source, run)
FROM batch_sources WHERE source IN (SELECT value FROM json_each(:sources));

-- name: waiting
SELECT json_quote(run) FROM listing
WHERE status = 'awaiting_approval' AND account = 'local' AND is_latest ORDER BY created;
