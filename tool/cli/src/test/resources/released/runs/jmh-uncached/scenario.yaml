contender: [pgjdbc, 'vertx,cachePreparedStatements=false']
baseline: pgjdbc
settings: equal
threads: [5, 50]
pool: [10]
delay: [0]
workload: echo
rounds: 3
turn: 320ms
turns: 2
max-warmup: 60s
seed: 1752418294
