# The database is not on this machine. Does a larger pool or pipelining help more?
contender: [pgjdbc, r2dbc, vertx, vertx-pipelined]
delay: [0, 1ms, 5ms]
pool: [4, 16]
threads: [50]
