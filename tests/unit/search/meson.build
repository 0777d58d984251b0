programs = ['fold', 'skip-filter', 'terms']
