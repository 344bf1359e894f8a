contender: [pgjdbc]
workload: insert
setup: [create function slow() returns trigger language plpgsql as 'begin if new.position > 20000 then perform pg_sleep(0.0005); end if; return new; end', create trigger slow before insert on events for each row execute function slow()]
time: 24s
batch: 1
window: 1000
threads: 1
settings: equal
cool-down: 10s
seed: 906770486
