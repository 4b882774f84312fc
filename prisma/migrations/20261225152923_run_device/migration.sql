-- AlterTable
ALTER TABLE "runs" ADD COLUMN     "device_id" TEXT COLLATE "C";
