-- CreateIndex
CREATE INDEX "events_in_order" ON "events"("tenant_id", "seq") WHERE (seq > 0);
