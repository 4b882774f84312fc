-- CreateTable
CREATE TABLE "approval_originals" (
    "approval_id" TEXT COLLATE "C" NOT NULL,
    "content" BYTEA NOT NULL,

    CONSTRAINT "approval_originals_pkey" PRIMARY KEY ("approval_id")
);

-- AddForeignKey
ALTER TABLE "approval_originals" ADD CONSTRAINT "approval_originals_approval_id_fkey" FOREIGN KEY ("approval_id") REFERENCES "approvals"("id") ON DELETE CASCADE ON UPDATE CASCADE;
