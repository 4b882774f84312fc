-- CreateTable
CREATE TABLE "installation" (
    "id" INTEGER NOT NULL,
    "wrapped_key" BYTEA NOT NULL,
    "first_tenant_made" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "installation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "tenants" (
    "id" TEXT COLLATE "C" NOT NULL,
    "name" TEXT COLLATE "C" NOT NULL,
    "external_id" TEXT COLLATE "C",
    "hooks_enabled" BOOLEAN NOT NULL DEFAULT true,
    "retention_days" INTEGER,
    "events_per_second" INTEGER,
    "config_version" INTEGER NOT NULL DEFAULT 0,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "tenants_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "deleted_tenants" (
    "id" TEXT COLLATE "C" NOT NULL,

    CONSTRAINT "deleted_tenants_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "api_keys" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "name" TEXT COLLATE "C" NOT NULL,
    "scopes" TEXT[] COLLATE "C",
    "hash" TEXT COLLATE "C" NOT NULL,
    "hint" TEXT COLLATE "C" NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "api_keys_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "hooks" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 1,
    "name" TEXT COLLATE "C" NOT NULL,
    "kind" TEXT COLLATE "C" NOT NULL,
    "config" BYTEA NOT NULL,
    "secrets" BYTEA,
    "events" TEXT[] COLLATE "C",
    "mode" TEXT COLLATE "C" NOT NULL,
    "verdicts" TEXT[] COLLATE "C",
    "filter" TEXT COLLATE "C",
    "priority" INTEGER NOT NULL,
    "shadow" BOOLEAN NOT NULL,
    "enabled" BOOLEAN NOT NULL,
    "disabled_reason" TEXT COLLATE "C",
    "paused" BOOLEAN NOT NULL,
    "ordered" BOOLEAN NOT NULL,
    "timeout_ms" INTEGER NOT NULL,
    "on_failure" TEXT COLLATE "C",
    "retry_delays_ms" INTEGER[],
    "concurrency" INTEGER NOT NULL,
    "rate_limit" DOUBLE PRECISION,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "hooks_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "hook_states" (
    "hook_id" TEXT COLLATE "C" NOT NULL,
    "successes" BIGINT NOT NULL DEFAULT 0,
    "failures" BIGINT NOT NULL DEFAULT 0,
    "failures_in_row" INTEGER NOT NULL DEFAULT 0,
    "failing_since" TIMESTAMPTZ(3),
    "last_success_at" TIMESTAMPTZ(3),
    "last_failure_at" TIMESTAMPTZ(3),
    "last_error" TEXT COLLATE "C",
    "filter_error" TEXT COLLATE "C",
    "filter_error_at" TIMESTAMPTZ(3),
    "probe_at" TIMESTAMPTZ(3),
    "rate_at" TIMESTAMPTZ(6),

    CONSTRAINT "hook_states_pkey" PRIMARY KEY ("hook_id")
);

-- CreateTable
CREATE TABLE "sessions" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "key" TEXT COLLATE "C" NOT NULL,
    "id" TEXT COLLATE "C" NOT NULL,
    "active_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "sessions_pkey" PRIMARY KEY ("tenant_id","key")
);

-- CreateTable
CREATE TABLE "events" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "id" TEXT COLLATE "C" NOT NULL,
    "seq" BIGSERIAL NOT NULL,
    "type" TEXT COLLATE "C" NOT NULL,
    "notice" BOOLEAN NOT NULL,
    "session_key" TEXT COLLATE "C",
    "verdict" TEXT COLLATE "C" NOT NULL,
    "body" BYTEA NOT NULL,
    "decision" BYTEA,
    "causes" JSONB,
    "idempotency_key" TEXT COLLATE "C",
    "traceparent" TEXT COLLATE "C",

    CONSTRAINT "events_pkey" PRIMARY KEY ("tenant_id","id")
);

-- CreateTable
CREATE TABLE "lineages" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "root_id" TEXT COLLATE "C" NOT NULL,
    "descendants" INTEGER NOT NULL,

    CONSTRAINT "lineages_pkey" PRIMARY KEY ("tenant_id","root_id")
);

-- CreateTable
CREATE TABLE "idempotency_keys" (
    "key" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "fingerprint" TEXT COLLATE "C" NOT NULL,
    "claim" TEXT COLLATE "C" NOT NULL,
    "claimed_until" TIMESTAMPTZ(3),
    "answer" BYTEA,
    "event_id" TEXT COLLATE "C",
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "idempotency_keys_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "pending_deliveries" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "hook_id" TEXT COLLATE "C" NOT NULL,
    "event_id" TEXT COLLATE "C" NOT NULL,
    "status" TEXT COLLATE "C" NOT NULL,
    "size" INTEGER NOT NULL,
    "lane" TEXT COLLATE "C",
    "seq" BIGSERIAL NOT NULL,
    "due_at" TIMESTAMPTZ(6),
    "lease" TEXT COLLATE "C",
    "lease_until" TIMESTAMPTZ(3),
    "attempts" INTEGER NOT NULL,
    "step" INTEGER NOT NULL,
    "owed" INTEGER NOT NULL,
    "uncertain" BOOLEAN NOT NULL,

    CONSTRAINT "pending_deliveries_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "settled_deliveries" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "id" TEXT COLLATE "C" NOT NULL,
    "hook_id" TEXT COLLATE "C" NOT NULL,
    "event_id" TEXT COLLATE "C" NOT NULL,
    "status" TEXT COLLATE "C" NOT NULL,
    "attempts" INTEGER NOT NULL,
    "settled_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "settled_deliveries_pkey" PRIMARY KEY ("tenant_id","id")
);

-- CreateTable
CREATE TABLE "attempts" (
    "delivery_id" TEXT COLLATE "C" NOT NULL,
    "number" INTEGER NOT NULL,
    "started_at" TIMESTAMPTZ(3) NOT NULL,
    "duration_ms" INTEGER NOT NULL,
    "status_code" INTEGER,
    "error" TEXT COLLATE "C",
    "response" BYTEA,

    CONSTRAINT "attempts_pkey" PRIMARY KEY ("delivery_id","number")
);

-- CreateIndex
CREATE UNIQUE INDEX "tenants_external_id_key" ON "tenants"("external_id");

-- CreateIndex
CREATE UNIQUE INDEX "api_keys_hash_key" ON "api_keys"("hash");

-- CreateIndex
CREATE INDEX "api_keys_tenant_id_idx" ON "api_keys"("tenant_id");

-- CreateIndex
CREATE UNIQUE INDEX "hooks_tenant_id_name_key" ON "hooks"("tenant_id", "name");

-- CreateIndex
CREATE UNIQUE INDEX "sessions_id_key" ON "sessions"("id");

-- CreateIndex
CREATE INDEX "sessions_tenant_id_active_at_id_idx" ON "sessions"("tenant_id", "active_at", "id");

-- CreateIndex
CREATE INDEX "events_tenant_id_type_id_idx" ON "events"("tenant_id", "type", "id");

-- CreateIndex
CREATE INDEX "events_tenant_id_session_key_seq_idx" ON "events"("tenant_id", "session_key", "seq") WHERE (session_key IS NOT NULL);

-- CreateIndex
CREATE INDEX "events_tenant_id_verdict_id_idx" ON "events"("tenant_id", "verdict", "id") WHERE (verdict <> 'allow'::text);

-- CreateIndex
CREATE INDEX "events_tenant_id_verdict_type_id_idx" ON "events"("tenant_id", "verdict", "type", "id") WHERE (verdict <> 'allow'::text);

-- CreateIndex
CREATE INDEX "idempotency_keys_created_at_idx" ON "idempotency_keys"("created_at");

-- CreateIndex
CREATE INDEX "pending_deliveries_event_id_idx" ON "pending_deliveries"("event_id");

-- CreateIndex
CREATE INDEX "pending_deliveries_due" ON "pending_deliveries"("hook_id", "due_at", "seq") WHERE ((lease IS NULL) AND (due_at IS NOT NULL));

-- CreateIndex
CREATE INDEX "pending_deliveries_leased" ON "pending_deliveries"("hook_id") WHERE (lease_until IS NOT NULL);

-- CreateIndex
CREATE INDEX "pending_deliveries_lane" ON "pending_deliveries"("hook_id", "lane", "seq") WHERE (lane IS NOT NULL);

-- CreateIndex
CREATE INDEX "pending_deliveries_tenant_id_id_idx" ON "pending_deliveries"("tenant_id", "id") WHERE (status = 'pending'::text);

-- CreateIndex
CREATE INDEX "pending_deliveries_hook_id_id_idx" ON "pending_deliveries"("hook_id", "id") WHERE (status = 'pending'::text);

-- CreateIndex
CREATE INDEX "pending_deliveries_tenant_id_status_id_idx" ON "pending_deliveries"("tenant_id", "status", "id") WHERE (status <> 'pending'::text);

-- CreateIndex
CREATE INDEX "settled_deliveries_event_id_idx" ON "settled_deliveries"("event_id");

-- CreateIndex
CREATE INDEX "settled_deliveries_hook_id_id_idx" ON "settled_deliveries"("hook_id", "id");

-- CreateIndex
CREATE INDEX "settled_deliveries_tenant_id_status_id_idx" ON "settled_deliveries"("tenant_id", "status", "id") WHERE (status <> 'delivered'::text);

-- CreateIndex
CREATE INDEX "settled_deliveries_hook_id_status_id_idx" ON "settled_deliveries"("hook_id", "status", "id") WHERE (status <> 'delivered'::text);

-- AddForeignKey
ALTER TABLE "api_keys" ADD CONSTRAINT "api_keys_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenants"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "hooks" ADD CONSTRAINT "hooks_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenants"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "hook_states" ADD CONSTRAINT "hook_states_hook_id_fkey" FOREIGN KEY ("hook_id") REFERENCES "hooks"("id") ON DELETE CASCADE ON UPDATE CASCADE;
