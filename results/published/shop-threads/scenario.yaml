baseline: platform
threads: [200]
delay: [0]
rate: [150]
cores: [split]
rounds: 3
turn: 500ms
turns: 50
max-warmup: 6m
contender: [platform=../../examples/shop/target/shop.jar, 'virtual=../../examples/shop/target/shop.jar,spring.threads.virtual.enabled=true']
requests: ../../examples/shop/shop.http
param: ['product=int:1..2000', 'order=int:1..10000']
setup: '@../../examples/shop/dump.sql'
seed: 621289753
