-- For the metrics of how long work has waited.
alter table jobs add queued_at timestamptz not null default now();
alter table outbox add queued_at timestamptz not null default now();
