# On shared cores, what does the number of event loops do to Vert.x? The default is one for each core.
contender:
  - pgjdbc
  - pool-1-loop=vertx,eventLoops=1
  - pool-2-loops=vertx,eventLoops=2
  - pipelined-1-loop=vertx-pipelined,eventLoops=1
  - pipelined-2-loops=vertx-pipelined,eventLoops=2
cores: shared
threads: 24
pool: 6
turns: 100
