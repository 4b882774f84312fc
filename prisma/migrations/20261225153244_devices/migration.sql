-- CreateTable
CREATE TABLE "devices" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "key_id" TEXT COLLATE "C" NOT NULL,
    "installation_id" TEXT COLLATE "C" NOT NULL,
    "own_name" TEXT COLLATE "C" NOT NULL,
    "given_name" TEXT COLLATE "C",
    "platform" TEXT COLLATE "C" NOT NULL,
    "version" TEXT COLLATE "C" NOT NULL,
    "tools" TEXT COLLATE "C" NOT NULL DEFAULT '[]',
    "unavailable" TEXT COLLATE "C" NOT NULL DEFAULT '{}',
    "paused" BOOLEAN NOT NULL DEFAULT false,
    "connection_id" TEXT COLLATE "C",
    "revision" BIGINT NOT NULL DEFAULT 0,
    "last_seen_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "devices_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "device_sources" (
    "device_id" TEXT COLLATE "C" NOT NULL,
    "key" TEXT COLLATE "C" NOT NULL,
    "digest" TEXT COLLATE "C",
    "source" TEXT COLLATE "C" NOT NULL,
    "state" TEXT COLLATE "C" NOT NULL,
    "error" TEXT COLLATE "C",
    "data" TEXT COLLATE "C",
    "withheld" BOOLEAN NOT NULL,
    "changed_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "device_sources_pkey" PRIMARY KEY ("device_id","key")
);

-- CreateTable
CREATE TABLE "device_changes" (
    "device_id" TEXT COLLATE "C" NOT NULL,
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "source" TEXT COLLATE "C" NOT NULL,
    "state" TEXT COLLATE "C" NOT NULL,
    "error" TEXT COLLATE "C",
    "data" TEXT COLLATE "C",
    "withheld" BOOLEAN NOT NULL,
    "changed_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "device_changes_pkey" PRIMARY KEY ("device_id","id")
);

-- CreateTable
CREATE TABLE "device_pairings" (
    "hash" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "name" TEXT COLLATE "C",
    "scopes" TEXT[] COLLATE "C",
    "expires_at" TIMESTAMPTZ(3),
    "offered_by" TEXT COLLATE "C",
    "key_id" TEXT COLLATE "C",

    CONSTRAINT "device_pairings_pkey" PRIMARY KEY ("hash")
);

-- CreateIndex
CREATE INDEX "devices_tenant_id_id_idx" ON "devices"("tenant_id", "id");

-- CreateIndex
CREATE UNIQUE INDEX "devices_key_id_installation_id_key" ON "devices"("key_id", "installation_id");

-- CreateIndex
CREATE INDEX "device_changes_tenant_id_changed_at_idx" ON "device_changes"("tenant_id", "changed_at");

-- CreateIndex
CREATE UNIQUE INDEX "device_pairings_key_id_key" ON "device_pairings"("key_id");

-- CreateIndex
CREATE INDEX "device_pairings_tenant_id_idx" ON "device_pairings"("tenant_id");

-- CreateIndex
CREATE INDEX "device_pairings_offered_by_idx" ON "device_pairings"("offered_by");

-- AddForeignKey
ALTER TABLE "devices" ADD CONSTRAINT "devices_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenants"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "devices" ADD CONSTRAINT "devices_key_id_fkey" FOREIGN KEY ("key_id") REFERENCES "api_keys"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "device_sources" ADD CONSTRAINT "device_sources_device_id_fkey" FOREIGN KEY ("device_id") REFERENCES "devices"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "device_changes" ADD CONSTRAINT "device_changes_device_id_fkey" FOREIGN KEY ("device_id") REFERENCES "devices"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "device_pairings" ADD CONSTRAINT "device_pairings_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenants"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "device_pairings" ADD CONSTRAINT "device_pairings_offered_by_fkey" FOREIGN KEY ("offered_by") REFERENCES "api_keys"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "device_pairings" ADD CONSTRAINT "device_pairings_key_id_fkey" FOREIGN KEY ("key_id") REFERENCES "api_keys"("id") ON DELETE CASCADE ON UPDATE CASCADE;
