-- CreateTable
CREATE TABLE "mcp_state" (
    "key" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "owner" TEXT COLLATE "C",
    "event_id" TEXT COLLATE "C",
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "mcp_state_pkey" PRIMARY KEY ("key")
);

-- CreateIndex
CREATE INDEX "mcp_state_tenant_id_idx" ON "mcp_state"("tenant_id");

-- CreateIndex
CREATE INDEX "mcp_state_expires_at_idx" ON "mcp_state"("expires_at");

-- AddForeignKey
ALTER TABLE "mcp_state" ADD CONSTRAINT "mcp_state_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenants"("id") ON DELETE CASCADE ON UPDATE CASCADE;
