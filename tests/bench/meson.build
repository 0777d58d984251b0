subdir('workload')
subdir('timer')
