# Repeats the test on hackeriet's blog of 13 November 2018, which found pgAdba 16.6% faster than pgjdbc.
# Run it with pgduel http. docs/measurements.md says what differs from the original.
# The original never closed its JDBC statements, so pgjdbc never reused one: prepareThreshold=0 does the same.
contender:
  - pgjdbc=pgjdbc@42.2.5,stack=mvc,shared=true,prepareThreshold=0
  - pgadba,stack=mvc
  # The same pgjdbc again, given a pool.
  - pgjdbc-pooled=pgjdbc@42.2.5,stack=mvc,maximumPoolSize=10,prepareThreshold=0
settings: shipped
pg-version: "10.5"
threads: [5, 10, 20, 30, 40, 50]
