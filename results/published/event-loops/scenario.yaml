baseline: pgjdbc
threads: [24]
pool: [6]
delay: [0]
cores: [shared]
rounds: 3
turn: 50ms
turns: 100
max-warmup: 60s
contender: [pgjdbc, 'pool-1-loop=vertx,eventLoops=1', 'pool-2-loops=vertx,eventLoops=2', 'pipelined-1-loop=vertx-pipelined,eventLoops=1', 'pipelined-2-loops=vertx-pipelined,eventLoops=2']
settings: equal
seed: 2098865214
workload: echo
