alter table connections add requests_per_minute int, add tokens_per_minute int;
