-- AlterTable
ALTER TABLE "events" ADD COLUMN     "parent_id" TEXT COLLATE "C",
ADD COLUMN     "user_key" TEXT COLLATE "C" DEFAULT '';

-- AlterTable
ALTER TABLE "messages" ADD COLUMN     "user_key" TEXT COLLATE "C" DEFAULT '';

-- AlterTable
ALTER TABLE "runs" ADD COLUMN     "user_key" TEXT COLLATE "C" DEFAULT '';

-- CreateIndex
CREATE INDEX "events_tenant_id_user_key_id_idx" ON "events"("tenant_id", "user_key", "id") WHERE (user_key IS NOT NULL);

-- CreateIndex
CREATE INDEX "events_tenant_id_parent_id_idx" ON "events"("tenant_id", "parent_id") WHERE (parent_id IS NOT NULL);

-- CreateIndex
CREATE INDEX "messages_tenant_id_user_key_idx" ON "messages"("tenant_id", "user_key") WHERE (user_key IS NOT NULL);

-- CreateIndex
CREATE INDEX "runs_tenant_id_user_key_idx" ON "runs"("tenant_id", "user_key") WHERE (user_key IS NOT NULL);
