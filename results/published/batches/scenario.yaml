baseline: pgjdbc
threads: [4]
pool: [4]
delay: [0]
cores: [split]
rounds: 5
turn: 50ms
turns: 8
max-warmup: 60s
contender: [pgjdbc, 'rewritten=pgjdbc,reWriteBatchedInserts=true', r2dbc, vertx]
settings: equal
seed: 1190536314
workload: batch-insert
