-- DropIndex
DROP INDEX "pending_deliveries_leased";

-- CreateIndex
CREATE INDEX "pending_deliveries_leased" ON "pending_deliveries"("hook_id", "due_at") WHERE (lease_until IS NOT NULL);
