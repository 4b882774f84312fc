-- Fixes how selective the planner takes each indexed column to be: see libs/platform/src/database/planning.ts.
-- Where the primary key is the id alone, a tenant must seem small, or its newest rows are looked for among everyone's.
-- None of this blocks reads or writes, and the analysis reads 3,000 pages of a table at most.
SET LOCAL default_statistics_target = 10;

ALTER TABLE "events"
  ALTER COLUMN "tenant_id" SET (n_distinct = 10),
  ALTER COLUMN "verdict" SET (n_distinct = 10),
  ALTER COLUMN "type" SET (n_distinct = 50),
  ALTER COLUMN "user_key" SET (n_distinct = 1000),
  ALTER COLUMN "session_key" SET (n_distinct = 10000),
  ALTER COLUMN "parent_id" SET (n_distinct = -0.5);
ALTER TABLE "sessions"
  ALTER COLUMN "tenant_id" SET (n_distinct = 10),
  ALTER COLUMN "key" SET (n_distinct = -0.5);
ALTER TABLE "settled_deliveries"
  ALTER COLUMN "tenant_id" SET (n_distinct = 10),
  ALTER COLUMN "status" SET (n_distinct = 10),
  ALTER COLUMN "hook_id" SET (n_distinct = 2000),
  ALTER COLUMN "event_id" SET (n_distinct = -0.5);
ALTER TABLE "pending_deliveries"
  ALTER COLUMN "tenant_id" SET (n_distinct = 200),
  ALTER COLUMN "status" SET (n_distinct = 10),
  ALTER COLUMN "hook_id" SET (n_distinct = 2000),
  ALTER COLUMN "event_id" SET (n_distinct = -0.5);
ALTER TABLE "approvals"
  ALTER COLUMN "tenant_id" SET (n_distinct = 200),
  ALTER COLUMN "status" SET (n_distinct = 10);
ALTER TABLE "runs"
  ALTER COLUMN "tenant_id" SET (n_distinct = 200),
  ALTER COLUMN "status" SET (n_distinct = 10),
  ALTER COLUMN "agent" SET (n_distinct = 50),
  ALTER COLUMN "user_key" SET (n_distinct = 1000),
  ALTER COLUMN "session_key" SET (n_distinct = 10000),
  ALTER COLUMN "origin_key" SET (n_distinct = 10000);
ALTER TABLE "messages"
  ALTER COLUMN "tenant_id" SET (n_distinct = 200),
  ALTER COLUMN "status" SET (n_distinct = 10),
  ALTER COLUMN "owner_id" SET (n_distinct = 50),
  ALTER COLUMN "user_key" SET (n_distinct = 1000),
  ALTER COLUMN "session_key" SET (n_distinct = 10000);
ALTER TABLE "memories"
  ALTER COLUMN "tenant_id" SET (n_distinct = 200),
  ALTER COLUMN "user_key" SET (n_distinct = 1000),
  ALTER COLUMN "session_key" SET (n_distinct = 10000);
ALTER TABLE "hooks"
  ALTER COLUMN "tenant_id" SET (n_distinct = 200);

-- The values hold from the next analysis. An empty table is left as it is, or it would be planned for as empty.
DO $$ BEGIN IF EXISTS (SELECT FROM "events") THEN ANALYZE "events"; END IF; END $$;
DO $$ BEGIN IF EXISTS (SELECT FROM "sessions") THEN ANALYZE "sessions"; END IF; END $$;
DO $$ BEGIN IF EXISTS (SELECT FROM "settled_deliveries") THEN ANALYZE "settled_deliveries"; END IF; END $$;
DO $$ BEGIN IF EXISTS (SELECT FROM "pending_deliveries") THEN ANALYZE "pending_deliveries"; END IF; END $$;
DO $$ BEGIN IF EXISTS (SELECT FROM "approvals") THEN ANALYZE "approvals"; END IF; END $$;
DO $$ BEGIN IF EXISTS (SELECT FROM "runs") THEN ANALYZE "runs"; END IF; END $$;
DO $$ BEGIN IF EXISTS (SELECT FROM "messages") THEN ANALYZE "messages"; END IF; END $$;
DO $$ BEGIN IF EXISTS (SELECT FROM "memories") THEN ANALYZE "memories"; END IF; END $$;
DO $$ BEGIN IF EXISTS (SELECT FROM "hooks") THEN ANALYZE "hooks"; END IF; END $$;
