fault: [kill, restart, blackhole, failover]
contender: [pgjdbc, r2dbc, vertx, vertx-pipelined]
settings: shipped
seed: 857652659
rate: 100
threads: 200
rounds: 3
watch: 35s
