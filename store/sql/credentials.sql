-- name: add-token
INSERT INTO tokens (id, account, hash, label, link_expires)
VALUES (:id, :account, :hash, :label, unixepoch() + :link_seconds);

-- name: find-token
SELECT json_object('account', name, 'limits', json(limits), 'hash', hash,
                   'is_link', link_expires IS NOT NULL)
FROM tokens JOIN accounts ON name = account
WHERE id = :id AND NOT is_closing AND coalesce(link_expires > unixepoch(), 1);

-- name: list-tokens
SELECT json_object('id', id, 'account', account, 'label', label, 'created', created) FROM tokens
WHERE link_expires IS NULL AND account = coalesce(:account, account) ORDER BY account, rowid;

-- name: delete-token
DELETE FROM tokens WHERE id = :id RETURNING json_quote(account);

-- name: add-session
INSERT INTO sessions (id, account, hash, token, expires)
VALUES (:id, :account, :hash, :token, :expires);

DELETE FROM sessions WHERE rowid IN (
    SELECT rowid FROM sessions WHERE account = :account ORDER BY rowid DESC LIMIT -1 OFFSET :most
);

-- name: find-session
SELECT json_object('account', name, 'limits', json(limits), 'hash', hash, 'expires', expires)
FROM sessions JOIN accounts ON name = account
WHERE id = :id AND NOT is_closing AND expires > unixepoch();

-- name: end-sessions
DELETE FROM sessions WHERE account = :account AND id = coalesce(:id, id);

-- name: signing-key
INSERT INTO service VALUES ('signing_key', :new) ON CONFLICT DO NOTHING;
SELECT json_quote(value) FROM service WHERE name = 'signing_key';

-- name: set-url
REPLACE INTO service VALUES ('url', :url);

-- name: url
SELECT json_quote(value) FROM service WHERE name = 'url';
