-- CreateTable
CREATE TABLE "agents" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "name" TEXT COLLATE "C" NOT NULL,
    "connection" TEXT COLLATE "C" NOT NULL,
    "settings" BYTEA NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "agents_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "runs" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "event_id" TEXT COLLATE "C" NOT NULL,
    "seq" BIGSERIAL NOT NULL,
    "agent" TEXT COLLATE "C" NOT NULL,
    "mode" TEXT COLLATE "C" NOT NULL,
    "session_key" TEXT COLLATE "C" NOT NULL,
    "origin_key" TEXT COLLATE "C",
    "owner_id" TEXT COLLATE "C" NOT NULL,
    "causes" JSONB,
    "depth" INTEGER NOT NULL,
    "status" TEXT COLLATE "C" NOT NULL,
    "task" BYTEA NOT NULL,
    "progress" BYTEA,
    "outcome" BYTEA,
    "approval_id" TEXT COLLATE "C",
    "due_at" TIMESTAMPTZ(3),
    "lease" TEXT COLLATE "C",
    "stalls" INTEGER NOT NULL DEFAULT 0,
    "active_ms" INTEGER NOT NULL DEFAULT 0,
    "feed_last" INTEGER NOT NULL DEFAULT 0,
    "started_at" TIMESTAMPTZ(3),
    "finished_at" TIMESTAMPTZ(3),

    CONSTRAINT "runs_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "run_steps" (
    "run_id" TEXT COLLATE "C" NOT NULL,
    "name" TEXT COLLATE "C" NOT NULL,
    "value" BYTEA NOT NULL,

    CONSTRAINT "run_steps_pkey" PRIMARY KEY ("run_id","name")
);

-- CreateTable
CREATE TABLE "run_feed" (
    "run_id" TEXT COLLATE "C" NOT NULL,
    "last" INTEGER NOT NULL,
    "entries" BYTEA NOT NULL,

    CONSTRAINT "run_feed_pkey" PRIMARY KEY ("run_id","last")
);

-- CreateIndex
CREATE UNIQUE INDEX "agents_tenant_id_name_key" ON "agents"("tenant_id", "name");

-- CreateIndex
CREATE UNIQUE INDEX "runs_event_id_key" ON "runs"("event_id");

-- CreateIndex
CREATE INDEX "runs_unfinished" ON "runs"("tenant_id", "session_key", "seq") WHERE (finished_at IS NULL);

-- CreateIndex
CREATE INDEX "runs_due_at_idx" ON "runs"("due_at") WHERE (due_at IS NOT NULL);

-- CreateIndex
CREATE INDEX "runs_approval_id_idx" ON "runs"("approval_id") WHERE (approval_id IS NOT NULL);

-- CreateIndex
CREATE INDEX "runs_tenant_id_origin_key_idx" ON "runs"("tenant_id", "origin_key") WHERE (origin_key IS NOT NULL);

-- CreateIndex
CREATE INDEX "runs_tenant_id_id_idx" ON "runs"("tenant_id", "id");

-- CreateIndex
CREATE INDEX "runs_tenant_id_status_id_idx" ON "runs"("tenant_id", "status", "id");

-- CreateIndex
CREATE INDEX "runs_tenant_id_session_key_id_idx" ON "runs"("tenant_id", "session_key", "id");

-- CreateIndex
CREATE UNIQUE INDEX "runs_one_turn" ON "runs"("tenant_id", "session_key") WHERE ((started_at IS NOT NULL) AND (finished_at IS NULL));

-- AddForeignKey
ALTER TABLE "agents" ADD CONSTRAINT "agents_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenants"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "run_steps" ADD CONSTRAINT "run_steps_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "runs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "run_feed" ADD CONSTRAINT "run_feed_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "runs"("id") ON DELETE CASCADE ON UPDATE CASCADE;
