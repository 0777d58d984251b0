programs = ['kv', 'lists', 'state']
