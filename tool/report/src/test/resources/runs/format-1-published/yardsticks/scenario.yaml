contender: [pgjdbc, pgjdbc-bare, r2dbc, r2dbc-bare, 'r2dbc-unwatched=r2dbc,noLeakDetection=true', vertx, vertx-bare, 'vertx-native=vertx,preferNativeTransport=true', 'pipelined-native=vertx-pipelined,preferNativeTransport=true']
baseline: pgjdbc
settings: equal
threads: [10]
pool: [10]
delay: [0]
workload: echo
rounds: 4
turn: 200ms
turns: 32
max-warmup: 60s
seed: 1163721857
