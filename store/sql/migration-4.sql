-- The run of each source that a batch has met. The row comes before the run, so that a crash cannot
-- leave a run that no source knows of, and so it has no foreign key.
CREATE TABLE batch_sources (
    source TEXT PRIMARY KEY, -- its kind, and the SHA-256 of what it is
    run TEXT NOT NULL UNIQUE
);

-- So that a store which is made again from the runs knows what was paid for.
CREATE TRIGGER batch_run_entered AFTER INSERT ON runs
WHEN new.document ->> '$.source.batch_key' IS NOT NULL BEGIN
    INSERT INTO batch_sources VALUES (new.document ->> '$.source.batch_key', new.id)
    ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER batch_run_deleted AFTER DELETE ON runs BEGIN
    DELETE FROM batch_sources WHERE run = old.id;
END;

-- The results of those runs, so that they can be counted without being parsed.
CREATE TABLE batch_trials (
    run TEXT NOT NULL,
    number INTEGER NOT NULL,
    bars TEXT NOT NULL, -- the snapshot's SHA-256
    variant TEXT NOT NULL, -- the code, its class and its parameters
    counted INTEGER NOT NULL, -- the trials that its verdict allows for
    grade TEXT,
    PRIMARY KEY (run, number),
    FOREIGN KEY (run, number) REFERENCES results ON DELETE CASCADE
);

CREATE INDEX batch_trials_by_bars ON batch_trials (bars, run, variant);

CREATE INDEX batch_trials_by_grade ON batch_trials (grade, bars);

CREATE TRIGGER batch_result_added AFTER INSERT ON results
WHEN new.run IN (SELECT run FROM batch_sources) BEGIN
    INSERT INTO batch_trials VALUES (
        new.run, new.number, new.document ->> 'data_sha256',
        json_extract(new.document, '$.code_sha256', '$.strategy', '$.params'),
        new.document ->> 'trials', new.document ->> '$.verdict.grade'
    );
END;
