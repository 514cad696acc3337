-- Null for a worker that only refuses the jobs which nobody else takes.
alter table workers add queue text;
