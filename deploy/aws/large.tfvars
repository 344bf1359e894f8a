database_type      = "m7i.4xlarge"
client_type        = "c7i.4xlarge"
disk_gb            = 200
disk_iops          = 12000
postgresql_release = 18
