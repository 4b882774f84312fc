-- AlterTable
ALTER TABLE "attempts" ADD COLUMN     "request" BYTEA;
