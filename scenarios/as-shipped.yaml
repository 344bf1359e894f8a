# Which driver is fastest if nobody changes a setting?
settings: shipped
threads: [10, 50]
