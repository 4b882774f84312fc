-- AlterTable
ALTER TABLE "runs" ADD COLUMN     "judging" BOOLEAN NOT NULL DEFAULT false;
