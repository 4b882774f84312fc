-- AlterTable
ALTER TABLE "hook_states" ADD COLUMN     "down_since" TIMESTAMPTZ(3),
ADD COLUMN     "retry_after" TIMESTAMPTZ(3);

-- AlterTable
ALTER TABLE "pending_deliveries" ADD COLUMN     "retry_at" TIMESTAMPTZ(3);
