subdir('workload')
