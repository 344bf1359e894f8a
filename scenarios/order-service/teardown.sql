drop schema pgduel_order_service cascade;
