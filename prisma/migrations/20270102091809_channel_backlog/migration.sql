-- AlterTable
ALTER TABLE "channels" ADD COLUMN     "drop_before" TIMESTAMPTZ(3);
