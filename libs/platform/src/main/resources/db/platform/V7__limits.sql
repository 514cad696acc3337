-- Each connection's calls under way and its rates. Processes report again within a moment, so a crash may empty it.
create unlogged table throttles (
    name    text primary key,
    ledger  text        not null,
    used_at timestamptz not null
) with (fillfactor = 30);

create table project_limits (
    project       uuid primary key,
    worker_share  double precision,
    monthly_spend double precision
);

-- In US dollars, of the calls whose cost is known.
create table spend (
    project uuid             not null,
    month   date             not null,
    spent   double precision not null,
    primary key (project, month)
);
