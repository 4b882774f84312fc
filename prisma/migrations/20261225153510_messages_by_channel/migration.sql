-- CreateIndex
CREATE INDEX "messages_tenant_id_owner_id_id_idx" ON "messages"("tenant_id", "owner_id", "id");
