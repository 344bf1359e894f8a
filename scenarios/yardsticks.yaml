# What does each adapter cost beside its bare loop?
contender: [pgjdbc, pgjdbc-bare, r2dbc, r2dbc-bare, vertx, vertx-bare]
threads: [10]
turns: 200
