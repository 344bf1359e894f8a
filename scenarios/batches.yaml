# Inserts in batches of 300: what does reWriteBatchedInserts gain, and how far behind is r2dbc?
contender: [pgjdbc, 'rewritten=pgjdbc,reWriteBatchedInserts=true', r2dbc, vertx]
workload: batch-insert
threads: 4
pool: 4
