-- Each holds few of the rows, so that saving an ordinary note writes to none of them.
CREATE INDEX memories_superseded ON memories (superseded_by) WHERE superseded_by IS NOT NULL;
CREATE INDEX memories_expiring ON memories (expires_at) WHERE expires_at IS NOT NULL;
CREATE INDEX memories_trashed ON memories (updated_at) WHERE state = 'trashed';
CREATE INDEX memories_of_packs ON memories (origin) WHERE source = 'pack';

CREATE INDEX findings_in_order ON findings (place, id, project_id, kind);
DROP INDEX findings_by_project;  -- SQLite would choose it, and then sort every finding
