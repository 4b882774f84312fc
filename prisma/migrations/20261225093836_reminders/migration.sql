-- CreateTable
CREATE TABLE "reminders" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "session_key" TEXT COLLATE "C" NOT NULL,
    "hook_id" TEXT COLLATE "C" NOT NULL,
    "after_ms" INTEGER NOT NULL,
    "due_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "reminders_pkey" PRIMARY KEY ("tenant_id","session_key","hook_id")
);

-- CreateIndex
CREATE INDEX "reminders_hook_id_idx" ON "reminders"("hook_id");

-- CreateIndex
CREATE INDEX "reminders_due_at_idx" ON "reminders"("due_at");

-- AddForeignKey
ALTER TABLE "reminders" ADD CONSTRAINT "reminders_tenant_id_session_key_fkey" FOREIGN KEY ("tenant_id", "session_key") REFERENCES "sessions"("tenant_id", "key") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "reminders" ADD CONSTRAINT "reminders_hook_id_fkey" FOREIGN KEY ("hook_id") REFERENCES "hooks"("id") ON DELETE CASCADE ON UPDATE CASCADE;
