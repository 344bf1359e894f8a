# Did pgjdbc get faster or slower since 2018?
contender: [old=pgjdbc@42.2.5, new=pgjdbc]
threads: [10, 50]
rounds: 5
