programs = ['event-json', 'filter', 'reference', 'tags']
