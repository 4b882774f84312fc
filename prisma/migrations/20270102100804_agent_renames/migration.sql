-- CreateTable
CREATE TABLE "agent_renames" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "seq" BIGINT NOT NULL,
    "name" TEXT COLLATE "C" NOT NULL,
    "new_name" TEXT COLLATE "C" NOT NULL,

    CONSTRAINT "agent_renames_pkey" PRIMARY KEY ("tenant_id","seq")
);

-- AddForeignKey
ALTER TABLE "agent_renames" ADD CONSTRAINT "agent_renames_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenants"("id") ON DELETE CASCADE ON UPDATE CASCADE;
