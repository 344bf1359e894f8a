contender: [pgjdbc]
workload: insert
setup: ['create function dip() returns trigger language plpgsql as ''begin if extract(epoch from clock_timestamp())::numeric % 6 < 1.5 then perform pg_sleep(0.002); end if; return new; end''', create trigger dip before insert on events for each row execute function dip()]
time: 32s
batch: 1
window: 200
threads: 1
settings: equal
cool-down: 10s
seed: 185071471
