fault: [kill, restart, blackhole, failover]
contender: [pgjdbc, r2dbc, vertx, vertx-pipelined, spring-jdbc, spring-r2dbc]
settings: shipped
seed: 194393872
rate: 100
threads: 200
rounds: 3
watch: 35s
