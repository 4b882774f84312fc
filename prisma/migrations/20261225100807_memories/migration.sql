-- CreateTable
CREATE TABLE "memories" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "user_key" TEXT COLLATE "C" NOT NULL,
    "kind" TEXT COLLATE "C" NOT NULL,
    "slot" TEXT COLLATE "C" NOT NULL,
    "content" BYTEA NOT NULL,
    "vector" BYTEA,
    "vector_model" TEXT COLLATE "C",
    "session_key" TEXT COLLATE "C",
    "run_id" TEXT COLLATE "C",

    CONSTRAINT "memories_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "memories_tenant_id_id_idx" ON "memories"("tenant_id", "id");

-- CreateIndex
CREATE INDEX "memories_tenant_id_session_key_idx" ON "memories"("tenant_id", "session_key") WHERE (session_key IS NOT NULL);

-- CreateIndex
CREATE UNIQUE INDEX "memories_tenant_id_user_key_slot_key" ON "memories"("tenant_id", "user_key", "slot");
