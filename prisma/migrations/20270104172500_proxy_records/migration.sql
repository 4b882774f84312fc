-- CreateTable
CREATE TABLE "proxy_records" (
    "key" TEXT COLLATE "C" NOT NULL,
    "event_id" TEXT COLLATE "C" NOT NULL,
    "content" BYTEA NOT NULL,

    CONSTRAINT "proxy_records_pkey" PRIMARY KEY ("key")
);

-- CreateIndex
CREATE INDEX "proxy_records_event_id_idx" ON "proxy_records"("event_id");
