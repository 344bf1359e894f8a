baseline: pgjdbc
threads: [4]
pool: [4]
delay: [0]
cores: [split]
rounds: 3
turn: 50ms
turns: 12
max-warmup: 60s
contender: [pgjdbc, 'rewritten=pgjdbc,reWriteBatchedInserts=true', r2dbc, vertx]
settings: equal
seed: 1523273451
workload: batch-insert
