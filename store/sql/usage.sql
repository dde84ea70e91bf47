-- name: add
INSERT INTO usage (account, quota, ends, used) VALUES (:account, :quota, :ends, :amount)
ON CONFLICT DO UPDATE SET used = max(0, used + excluded.used)
RETURNING used;

-- name: all
SELECT json_patch(
    json_object(
        'concurrent_runs', (SELECT count(started) FROM jobs WHERE account = :account),
        'queued_runs', (SELECT count(*) FROM jobs WHERE account = :account AND started IS NULL),
        'schedules', (SELECT count(*) FROM schedules WHERE account = :account),
        'disk_bytes', (SELECT data_bytes FROM accounts WHERE name = :account)
            + (SELECT coalesce(sum(bytes), 0) FROM run_sizes WHERE account = :account)
    ),
    (SELECT json_group_object(quota, used) FROM usage
     WHERE account = :account AND ends > unixepoch())
);

-- name: note-run
REPLACE INTO run_sizes (run, account, bytes) VALUES (:run, :account, :bytes);

INSERT OR IGNORE INTO run_snapshots (run, account, sha256)
SELECT :run, :account, value FROM json_each(:snapshots);

-- name: note-data
UPDATE accounts SET data_bytes = :bytes WHERE name = :account;

-- name: unused-snapshots
-- A job under way may have saved a snapshot that it has not noted yet.
SELECT json_quote(key) FROM json_each(:saved_at)
WHERE NOT EXISTS (SELECT 1 FROM run_snapshots WHERE account = :account AND sha256 = key)
AND NOT EXISTS (SELECT 1 FROM jobs WHERE account = :account AND started <= value + 1);

-- name: expire
DELETE FROM usage WHERE ends <= unixepoch();
DELETE FROM request_keys WHERE expires <= unixepoch();
DELETE FROM sessions WHERE expires <= unixepoch();
DELETE FROM tokens WHERE link_expires <= unixepoch();

-- Strangers can cause these, so only the latest are kept.
DELETE FROM activity WHERE id IN (
    SELECT id FROM activity WHERE account = 'local' AND event = 'sign_in_refused'
    ORDER BY id DESC LIMIT -1 OFFSET 10000
);
