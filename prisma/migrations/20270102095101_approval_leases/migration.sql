-- AlterTable
ALTER TABLE "approvals" ADD COLUMN     "deadline" TIMESTAMPTZ(3);
