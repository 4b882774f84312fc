-- AlterTable
ALTER TABLE "tenants" ADD COLUMN     "allow_loopback" BOOLEAN,
ADD COLUMN     "own_daily_token_budget" BIGINT,
ADD COLUMN     "own_retention_days" INTEGER;
