programs = ['point-sum', 'schnorr', 'verify']
