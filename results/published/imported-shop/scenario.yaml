baseline: spring-jdbc
threads: [200]
pool: [10]
delay: [0]
rate: [181]
cores: [split]
rounds: 3
turn: 500ms
turns: 30
max-warmup: 60s
contender: [spring-jdbc, spring-r2dbc, vertx]
settings: equal
seed: 1891180519
param: ['product_id,pause_ms=csv:../../../examples/imported-shop/select-product.csv', 'order_line_count,orders_id,customer_id,first,order_id,order_id_2,order_id_3,order_id_4,order_id_5,pause_ms_2,pause_ms_3=csv:../../../examples/imported-shop/select-orders.csv', 'orders_id_2,customer_id_2,placed_at,status,version,product_id_2,quantity,pause_ms_4,pause_ms_5=csv:../../../examples/imported-shop/insert-orders.csv', 'call_number=sequence:0', 'orders_id_4,customer_id_3,placed_at_2,status_2,version_2,product_id_3,quantity_2,pause_ms_6,pause_ms_7,pause_ms_8=csv:../../../examples/imported-shop/insert-orders-nextval.csv', 'value=csv:../../../examples/imported-shop/select-current_setting.csv']
script: [../../../examples/imported-shop/select-product.sql@4105, ../../../examples/imported-shop/select-orders.sql@2101, ../../../examples/imported-shop/insert-orders.sql@622, ../../../examples/imported-shop/insert-orders-nextval.sql@14, ../../../examples/imported-shop/select-current_setting.sql@1]
define: [keys_per_call=1]
setup: '@setup.sql'
