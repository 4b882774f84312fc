-- A typical event with its trace is just over the 2 KB at which PostgreSQL starts to compress a row, and compressing
-- it costs more than the rest of its insert.
ALTER TABLE "hookline"."events" SET (toast_tuple_target = 4080);
