programs = ['tokenizer', 'note', 'timeline', 'thread', 'people', 'commands']
