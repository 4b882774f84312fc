-- AlterTable
ALTER TABLE "installation" ADD COLUMN     "next_wrapped_key" BYTEA;
