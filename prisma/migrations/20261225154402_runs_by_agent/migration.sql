-- CreateIndex
CREATE INDEX "runs_tenant_id_agent_id_idx" ON "runs"("tenant_id", "agent", "id");
