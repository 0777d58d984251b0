# Part of every program in a build with -Db_sanitize=thread.
store_sources += files('hand-offs.c')
foreach name : [
  'g_async_queue_push', 'g_async_queue_try_pop', 'g_atomic_rc_box_release_full',
  'g_idle_add_full', 'g_mutex_lock', 'g_mutex_unlock', 'g_task_new', 'g_task_return_boolean',
  'g_task_run_in_thread', 'g_thread_pool_free', 'g_thread_pool_new', 'g_thread_pool_push',
]
  add_project_link_arguments('-Wl,--wrap=' + name, language: 'c')
endforeach
