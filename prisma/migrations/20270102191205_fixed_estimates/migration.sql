-- Fixes how selective the planner takes each indexed column to be: see libs/platform/src/database/planning.ts.
-- Where the primary key is the id alone, a tenant must seem small, or its newest rows are looked for among everyone's.
-- None of this blocks reads or writes, and the analysis reads 3,000 pages of a table at most.
SET LOCAL default_statistics_target = 10;

DO $$
DECLARE
  name text;
  columns jsonb;
  setting record;
  has_rows boolean;
BEGIN
  FOR name, columns IN SELECT * FROM jsonb_each('{
    "events": {"tenant_id": 10, "verdict": 10, "type": 50, "user_key": 1000, "session_key": 10000, "parent_id": -0.5},
    "sessions": {"tenant_id": 10, "key": -0.5},
    "settled_deliveries": {"tenant_id": 10, "status": 10, "hook_id": 2000, "event_id": -0.5},
    "pending_deliveries": {"tenant_id": 200, "status": 10, "hook_id": 2000, "event_id": -0.5},
    "approvals": {"tenant_id": 200, "status": 10},
    "runs": {"tenant_id": 200, "status": 10, "agent": 50, "user_key": 1000, "session_key": 10000, "origin_key": 10000},
    "messages": {"tenant_id": 200, "status": 10, "owner_id": 50, "user_key": 1000, "session_key": 10000},
    "memories": {"tenant_id": 200, "user_key": 1000, "session_key": 10000},
    "hooks": {"tenant_id": 200}
  }') LOOP
    FOR setting IN SELECT * FROM jsonb_each_text(columns) LOOP
      EXECUTE format('ALTER TABLE %I ALTER COLUMN %I SET (n_distinct = %s)', name, setting.key, setting.value);
    END LOOP;
    -- The values hold from the next analysis. An empty table is left as it is, or it would be planned for as empty.
    EXECUTE format('SELECT EXISTS (SELECT FROM %I)', name) INTO has_rows;
    IF has_rows THEN
      EXECUTE format('ANALYZE %I', name);
    END IF;
  END LOOP;
END $$;
