-- AlterTable
ALTER TABLE "messages" ADD COLUMN     "told_at" TIMESTAMPTZ(3);

-- CreateTable
CREATE TABLE "run_reservations" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "share" TEXT COLLATE "C",
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "run_reservations_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "run_reservations_tenant_id_idx" ON "run_reservations"("tenant_id");

-- AddForeignKey
ALTER TABLE "run_reservations" ADD CONSTRAINT "run_reservations_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenants"("id") ON DELETE CASCADE ON UPDATE CASCADE;
