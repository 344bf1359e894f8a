terraform {
  required_version = ">= 1.7"

  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "~> 6.0"
    }
  }
}

provider "aws" {
  region = trimsuffix(var.zone, substr(var.zone, -1, 1))

  default_tags {
    tags = { Project = "pgduel" }
  }
}

locals {
  network = "10.42.0.0/24"

  hosts = {
    database = { address = "10.42.0.10", type = var.database_type, disk_gb = var.disk_gb, disk_iops = var.disk_iops }
    client   = { address = "10.42.0.20", type = var.client_type, disk_gb = 20, disk_iops = 3000 }
  }

  password = sensitive(coalesce(terraform_data.password.triggers_replace, terraform_data.password.input))
}

# uuid() draws from the system's secure source. The first value is kept. It is not the resource's input, because that is
# copied to an output which plans print. A pair that an earlier release made has it there, and keeps it.
resource "terraform_data" "password" {
  triggers_replace = sensitive(uuid())

  lifecycle {
    ignore_changes = [input, triggers_replace]
  }
}

data "aws_ami" "debian" {
  most_recent = true
  owners      = ["136693071363"] # The Debian project

  filter {
    name   = "name"
    values = ["debian-12-${var.architecture}-*"]
  }
}

resource "aws_key_pair" "user" {
  key_name_prefix = "pgduel-"
  public_key      = var.ssh_public_key
}

resource "aws_instance" "host" {
  for_each               = local.hosts
  ami                    = data.aws_ami.debian.id
  instance_type          = each.value.type
  subnet_id              = aws_subnet.pair.id
  private_ip             = each.value.address
  vpc_security_group_ids = [aws_security_group.host[each.key].id]
  key_name               = aws_key_pair.user.key_name
  tags                   = { Name = "pgduel-${each.key}" }

  user_data_replace_on_change = true
  user_data                   = <<-END
    #!/bin/bash
    export DATABASE_ADDRESS=${local.hosts.database.address} CLIENT_ADDRESS=${local.hosts.client.address}
    export RELEASE=${var.postgresql_release} LOGIN=admin PASSWORD=${local.password}
    ${file("${path.module}/${each.key}.sh")}
  END

  root_block_device {
    volume_type = "gp3"
    volume_size = each.value.disk_gb
    iops        = each.value.disk_iops
    encrypted   = true
  }

  metadata_options {
    http_tokens = "required"
  }

  depends_on = [aws_route.internet, aws_vpc_security_group_egress_rule.out]
}
