-- name: add
INSERT INTO accounts (name) VALUES (:account) ON CONFLICT DO NOTHING;

-- name: find
SELECT json_object('account', name, 'limits', json(limits)) FROM accounts
WHERE name = :account AND NOT is_closing;

-- name: list
SELECT json_object(
    'account', name,
    'created', created,
    'is_closing', json(iif(is_closing, 'true', 'false')),
    'runs', (SELECT count(*) FROM listing WHERE account = name AND is_latest),
    'tokens', (SELECT count(*) FROM tokens WHERE account = name AND link_expires IS NULL)
) FROM accounts ORDER BY name;

-- name: set-limits
UPDATE accounts SET limits = json_patch(limits, :limits) WHERE name = :account;

-- name: close
UPDATE accounts SET is_closing = 1 WHERE name = :account RETURNING json_quote(name);
DELETE FROM tokens WHERE account = :account;
DELETE FROM sessions WHERE account = :account;
DELETE FROM jobs WHERE account = :account;

-- name: closing
SELECT json_quote(name) FROM accounts WHERE is_closing;

-- name: some-runs
SELECT json_quote(run) FROM listing WHERE account = :account AND is_latest LIMIT 500;

-- name: delete
DELETE FROM accounts WHERE name = :account;

-- name: record
INSERT INTO activity (account, event, address, detail)
VALUES (:account, :event, :address, :detail);

-- name: activity
SELECT json_object('id', id, 'time', time, 'account', account, 'event', event,
                   'address', address, 'detail', json(detail))
FROM activity WHERE account = :account AND id < :before ORDER BY id DESC LIMIT :limit;
