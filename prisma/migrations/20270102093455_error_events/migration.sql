-- AlterTable
ALTER TABLE "hook_states" ADD COLUMN     "filter_error_event_id" TEXT COLLATE "C",
ADD COLUMN     "last_error_event_id" TEXT COLLATE "C";
