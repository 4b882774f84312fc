-- AlterTable
ALTER TABLE "pending_deliveries" ADD COLUMN     "postponed" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "tenants" ADD COLUMN     "daily_token_budget" BIGINT;

-- CreateTable
CREATE TABLE "token_usage" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "day" DATE NOT NULL,
    "hook_id" TEXT COLLATE "C" NOT NULL,
    "calls" INTEGER NOT NULL,
    "estimated_calls" INTEGER NOT NULL,
    "input_tokens" BIGINT NOT NULL,
    "output_tokens" BIGINT NOT NULL,
    "cache_read_tokens" BIGINT NOT NULL,
    "cache_write_tokens" BIGINT NOT NULL,

    CONSTRAINT "token_usage_pkey" PRIMARY KEY ("tenant_id","day","hook_id")
);

-- CreateTable
CREATE TABLE "token_holds" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "tokens" INTEGER NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "token_holds_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "token_usage_day_idx" ON "token_usage"("day");

-- CreateIndex
CREATE INDEX "token_holds_tenant_id_idx" ON "token_holds"("tenant_id");

-- CreateIndex
CREATE INDEX "pending_deliveries_postponed" ON "pending_deliveries"("tenant_id", "seq") WHERE (postponed);

-- AddForeignKey
ALTER TABLE "token_usage" ADD CONSTRAINT "token_usage_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenants"("id") ON DELETE CASCADE ON UPDATE CASCADE;
