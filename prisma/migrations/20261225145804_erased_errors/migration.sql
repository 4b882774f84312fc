-- AlterTable
ALTER TABLE "hook_states" ADD COLUMN     "erased_at" TIMESTAMPTZ(3);
