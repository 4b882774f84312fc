-- CreateTable
CREATE TABLE "stat_buckets" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "seconds" INTEGER NOT NULL,
    "slot" INTEGER NOT NULL,
    "starts" BIGINT NOT NULL,
    "counts" DOUBLE PRECISION[],
    "backlog" INTEGER NOT NULL,

    CONSTRAINT "stat_buckets_pkey" PRIMARY KEY ("tenant_id","seconds","slot")
);

-- AddForeignKey
ALTER TABLE "stat_buckets" ADD CONSTRAINT "stat_buckets_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenants"("id") ON DELETE CASCADE ON UPDATE CASCADE;
