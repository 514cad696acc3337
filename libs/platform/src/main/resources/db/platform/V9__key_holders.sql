-- A live replica that keeps secrets: the fingerprint of the key that it seals with, and how it last found them.
create table key_holders (
    id         uuid primary key,
    purpose    text        not null,
    key        text        not null,
    census     text        not null,
    expires_at timestamptz not null
);
