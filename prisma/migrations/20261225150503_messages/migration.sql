-- AlterTable
ALTER TABLE "sessions" ADD COLUMN     "history_after" BIGINT;

-- CreateTable
CREATE TABLE "messages" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "seq" BIGSERIAL NOT NULL,
    "session_key" TEXT COLLATE "C" NOT NULL,
    "owner_id" TEXT COLLATE "C" NOT NULL,
    "repeat_key" TEXT COLLATE "C",
    "fingerprint" TEXT COLLATE "C",
    "in_line" BOOLEAN NOT NULL,
    "status" TEXT COLLATE "C" NOT NULL,
    "progress" BYTEA NOT NULL,
    "waits_for" TEXT COLLATE "C",
    "parked_at" TIMESTAMPTZ(3),
    "approval_id" TEXT COLLATE "C",
    "run_id" TEXT COLLATE "C",
    "delivery_ids" TEXT[] COLLATE "C" DEFAULT ARRAY[]::TEXT[],
    "due_at" TIMESTAMPTZ(6),
    "lease" TEXT COLLATE "C",
    "stalls" INTEGER NOT NULL DEFAULT 0,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "finished_at" TIMESTAMPTZ(3),

    CONSTRAINT "messages_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "messages_unfinished" ON "messages"("tenant_id", "session_key", "seq") WHERE (finished_at IS NULL);

-- CreateIndex
CREATE INDEX "messages_due_at_idx" ON "messages"("due_at") WHERE (due_at IS NOT NULL);

-- CreateIndex
CREATE INDEX "messages_waits_for_idx" ON "messages"("waits_for") WHERE (waits_for IS NOT NULL);

-- CreateIndex
CREATE INDEX "messages_tenant_id_id_idx" ON "messages"("tenant_id", "id");

-- CreateIndex
CREATE INDEX "messages_tenant_id_status_id_idx" ON "messages"("tenant_id", "status", "id");

-- CreateIndex
CREATE INDEX "messages_tenant_id_session_key_id_idx" ON "messages"("tenant_id", "session_key", "id");

-- CreateIndex
CREATE UNIQUE INDEX "messages_tenant_id_repeat_key_key" ON "messages"("tenant_id", "repeat_key");
