-- AlterTable
ALTER TABLE "tenants" ADD COLUMN     "bot_admins" TEXT[] COLLATE "C" DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "bot_owners" TEXT[] COLLATE "C" DEFAULT ARRAY[]::TEXT[];

-- CreateTable
CREATE TABLE "commands" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "name" TEXT COLLATE "C" NOT NULL,
    "key" TEXT COLLATE "C" NOT NULL,
    "aliases" TEXT[] COLLATE "C",
    "description" TEXT COLLATE "C" NOT NULL,
    "usage" TEXT COLLATE "C" NOT NULL,
    "level" TEXT COLLATE "C" NOT NULL,
    "enabled" BOOLEAN NOT NULL,
    "kind" TEXT COLLATE "C" NOT NULL,
    "config" BYTEA NOT NULL,
    "connection" TEXT COLLATE "C",
    "agent" TEXT COLLATE "C",
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "commands_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "commands_tenant_id_key_key" ON "commands"("tenant_id", "key");

-- AddForeignKey
ALTER TABLE "commands" ADD CONSTRAINT "commands_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenants"("id") ON DELETE CASCADE ON UPDATE CASCADE;
