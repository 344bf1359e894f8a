# One query in a hundred takes 100 ms. What does pipelining cost the other ninety-nine?
contender: [pgjdbc, vertx, vertx-pipelined]
workload: mixed
threads: [10]
turn: 5s
