-- AlterTable
ALTER TABLE "channels" ADD COLUMN     "caught_up_at" TIMESTAMPTZ(3);

-- AlterTable
ALTER TABLE "pending_deliveries" ADD COLUMN     "requeued_at" TIMESTAMPTZ(3);

-- CreateTable
CREATE TABLE "chat_migrations" (
    "channel_id" TEXT COLLATE "C" NOT NULL,
    "chat_id" TEXT COLLATE "C" NOT NULL,
    "original_id" TEXT COLLATE "C" NOT NULL,

    CONSTRAINT "chat_migrations_pkey" PRIMARY KEY ("channel_id","chat_id")
);

-- AddForeignKey
ALTER TABLE "chat_migrations" ADD CONSTRAINT "chat_migrations_channel_id_fkey" FOREIGN KEY ("channel_id") REFERENCES "channels"("id") ON DELETE CASCADE ON UPDATE CASCADE;
