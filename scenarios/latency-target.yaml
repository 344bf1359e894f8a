# How many lookups by key a second can each driver serve with a p99 under 5 ms?
contender: [pgjdbc, r2dbc, vertx]
workload: row
p99: 5ms
