database_type = "m7i.large"
client_type   = "c7i.large"
disk_gb       = 50
disk_iops     = 3000
