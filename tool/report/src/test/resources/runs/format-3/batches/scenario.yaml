contender: [pgjdbc, 'rewritten=pgjdbc,reWriteBatchedInserts=true', r2dbc, vertx]
settings: equal
seed: 1182468296
baseline: pgjdbc
threads: [4]
pool: [4]
delay: [0]
workload: batch-insert
cores: [split]
rounds: 3
turn: 25ms
turns: 28
max-warmup: 60s
