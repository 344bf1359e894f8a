resource "aws_vpc" "pair" {
  cidr_block = local.network
}

resource "aws_subnet" "pair" {
  vpc_id                  = aws_vpc.pair.id
  cidr_block              = local.network
  availability_zone       = var.zone
  map_public_ip_on_launch = true
}

resource "aws_internet_gateway" "pair" {
  vpc_id = aws_vpc.pair.id
}

resource "aws_route" "internet" {
  route_table_id         = aws_vpc.pair.main_route_table_id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.pair.id
}

resource "aws_security_group" "host" {
  for_each = local.hosts
  vpc_id   = aws_vpc.pair.id
}

resource "aws_vpc_security_group_ingress_rule" "ssh" {
  for_each          = local.hosts
  security_group_id = aws_security_group.host[each.key].id
  cidr_ipv4         = var.ssh_cidr
  ip_protocol       = "tcp"
  from_port         = 22
  to_port           = 22
}

resource "aws_vpc_security_group_ingress_rule" "from_client" {
  for_each                     = { postgresql = 5432, exporter = 9100 }
  security_group_id            = aws_security_group.host["database"].id
  referenced_security_group_id = aws_security_group.host["client"].id
  ip_protocol                  = "tcp"
  from_port                    = each.value
  to_port                      = each.value
}

# Both hosts fetch their packages.
resource "aws_vpc_security_group_egress_rule" "out" {
  for_each          = local.hosts
  security_group_id = aws_security_group.host[each.key].id
  cidr_ipv4         = "0.0.0.0/0"
  ip_protocol       = "-1"
}
