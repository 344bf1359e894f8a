# Made by pgduel import. The files beside this one hold real data.
imported: true
contender: [spring-jdbc, spring-r2dbc, vertx]
setup: "@../shop/dump.sql"
rate: 181
script:
  - select-product.sql@4105
  - select-orders.sql@2101
  - insert-orders.sql@622
  - insert-orders-nextval.sql@14
  - select-current_setting.sql@1
param:
  - product_id,pause_ms=csv:select-product.csv
  - order_line_count,orders_id,customer_id,first,order_id,order_id_2,order_id_3,order_id_4,order_id_5,pause_ms_2,pause_ms_3=csv:select-orders.csv
  - orders_id_2,customer_id_2,placed_at,status,version,product_id_2,quantity,pause_ms_4,pause_ms_5=csv:insert-orders.csv
  - call_number=sequence:0
  - orders_id_4,customer_id_3,placed_at_2,status_2,version_2,product_id_3,quantity_2,pause_ms_6,pause_ms_7,pause_ms_8=csv:insert-orders-nextval.csv
  - value=csv:select-current_setting.csv
define:
  - keys_per_call=1
