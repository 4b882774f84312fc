-- AlterTable
ALTER TABLE "settled_deliveries" ADD COLUMN     "duration_ms" INTEGER,
ADD COLUMN     "request" BYTEA,
ADD COLUMN     "response" BYTEA,
ADD COLUMN     "started_at" TIMESTAMPTZ(3),
ADD COLUMN     "status_code" INTEGER;
