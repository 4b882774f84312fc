-- CreateTable
CREATE TABLE "speaker_claims" (
    "key" TEXT COLLATE "C" NOT NULL,
    "owner" TEXT COLLATE "C" NOT NULL,

    CONSTRAINT "speaker_claims_pkey" PRIMARY KEY ("key")
);
